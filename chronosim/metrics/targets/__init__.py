"""A study's targets."""
