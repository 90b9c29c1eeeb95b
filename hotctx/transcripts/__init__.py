"""Reading the agents' own transcripts."""
