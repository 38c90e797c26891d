"""Studies, their plans, the workers that play them and the run's folder. Private: import from `chronosim`."""
