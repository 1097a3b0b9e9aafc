"""A run over a corpus, apart from Beam: its shards, their steps, its folder and its totals."""
