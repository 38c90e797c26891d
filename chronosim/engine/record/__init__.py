"""Records: a game as text, written by chronosim or typed by people, and played back."""
