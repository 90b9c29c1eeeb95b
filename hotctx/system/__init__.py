"""Files, processes and the log: nothing here knows of sessions or facts."""
