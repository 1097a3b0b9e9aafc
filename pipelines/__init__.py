"""The jobs put together, their runners and the command line."""
