"""All that a hook loads besides `hotctx.hook`. It uses only the quick parts of the standard library."""
