"""The history: an index of what was said and committed, and search and recall over it."""
