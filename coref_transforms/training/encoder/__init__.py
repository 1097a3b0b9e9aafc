"""Training the encoder. All but `recipe` and `corpus` need the `train` extra."""
