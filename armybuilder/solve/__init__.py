"""Answers about changes to a list: what can be added, what mends it, what completes it."""
