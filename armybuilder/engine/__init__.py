"""Resolve names, price and check. Knows no game and reads no file."""
