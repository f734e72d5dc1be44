"""The static site: `builder.py` writes it, and `worker.py` runs in the player's browser."""
