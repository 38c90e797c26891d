"""The studies, rules files and example plugin that come with chronosim."""
