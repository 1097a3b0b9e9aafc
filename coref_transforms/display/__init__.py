"""Showing annotations to people: in a terminal, and as a page."""
