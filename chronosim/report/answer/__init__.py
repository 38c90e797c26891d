"""A report's first page: what each change does at each player count, what to choose, and how sure that is."""
