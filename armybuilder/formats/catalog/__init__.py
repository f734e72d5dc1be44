"""Compiles TOML catalogs, and the house files laid over them, to the model."""
