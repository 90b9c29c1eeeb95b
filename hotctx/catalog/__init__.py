"""Work on the facts that no hook has time for: files, scores, search by meaning and maintenance."""
