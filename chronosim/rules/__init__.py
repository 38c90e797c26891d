"""The validated rules, maps, and reading users' files. Private: import from `chronosim`."""
