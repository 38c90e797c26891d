"""Teaching `master`'s network by self-play, or against one strategy, and judging it by matches."""
