"""The built-in maps, and reading a map from text."""
