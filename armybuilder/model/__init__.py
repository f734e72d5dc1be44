"""Frozen values: catalog, list, rule, report. No input or output."""
