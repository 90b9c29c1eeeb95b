"""hotctx as a plugin of Claude Code. All but `checks` runs before the libraries are there."""
