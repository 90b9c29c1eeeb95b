"""What a text says: its sentences and words, the rules in it, and how it relates to another."""
