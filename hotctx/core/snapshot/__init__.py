"""The snapshot: cut to its budget, stored, chosen and put into words."""
