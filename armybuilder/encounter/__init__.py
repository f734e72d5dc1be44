"""Runs the Shadewyrm at the table."""
