"""Which project a folder belongs to, and where its checkout stands in git."""
