"""The game itself, compiled. It knows no files or processes. Private: import from `chronosim`."""
