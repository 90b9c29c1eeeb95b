"""What a session is handed: the snapshot, the brief, tasks and handoffs."""
