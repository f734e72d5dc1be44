"""Presents a checked roster: terminal, exports, sheet and cards."""
