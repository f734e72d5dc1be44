"""The full-screen builder: a shell over the edits, checks and solver of the commands."""
