"""Projects, settings and journals, as they are stored under HOTCTX_HOME."""
