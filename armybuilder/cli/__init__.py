"""The commands: thin shells that import what they use only when they run."""
