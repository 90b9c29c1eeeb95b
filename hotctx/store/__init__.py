"""What is stored under HOTCTX_HOME: settings, journals, the database, and what was forgotten."""
