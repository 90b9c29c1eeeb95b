"""The servers that hotctx can talk to. No hook imports these."""
