"""Metrics, intervals, ratings, targets and tuning. Private."""
