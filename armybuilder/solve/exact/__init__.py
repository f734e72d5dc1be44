"""A list and its rules as an integer program, which is then optimised or enumerated."""
