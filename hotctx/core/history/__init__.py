"""Reading the index of past sessions, as far as a hook needs that. `hotctx.history` writes it."""
