"""What a document says of who is who: its names, definitions and speakers.

Each kind of knowledge is a module that states facts. `gathering` lists them, the surest first.
"""
