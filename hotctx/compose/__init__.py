"""Making snapshots: cutting work to its budget, and saving it."""
