"""Edits to the agents' own files, their undoing, and the checks that they work."""
