"""A run's folder: its tables and its manifest."""
