"""Calls scatters on the arrays of Python's frameworks, through libraries that it compiles."""
