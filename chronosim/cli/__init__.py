"""One thin file per command. Private."""
