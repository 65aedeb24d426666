"""From files in memory to a folder on disk."""
