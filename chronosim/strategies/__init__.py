"""What a player sees, the built-in players and plugins. Private: import from `chronosim`."""
