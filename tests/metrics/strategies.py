from hypothesis import strategies as st


def _chains(chain_of):
    chains = {}
    for mention, chain in chain_of.items():
        chains.setdefault(chain, []).append(mention)
    return list(chains.values())


clusterings = st.dictionaries(st.integers(0, 11), st.integers(0, 3)).map(_chains)
