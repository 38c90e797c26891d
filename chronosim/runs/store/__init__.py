"""A run's folder: its tables, its manifest, and resuming it."""
