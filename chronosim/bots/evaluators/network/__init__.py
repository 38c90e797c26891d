"""The evaluator of `master`: a small network, in integers, that predicts the écus that each seat will still gain."""
