"""Fitting the linear models on annotated documents. The encoder has its own subpackage."""
