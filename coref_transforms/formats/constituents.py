def dependencies(words, tags, bits):
    return None
