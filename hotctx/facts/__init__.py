"""Standing instructions and facts: the store, the blend and recall."""
