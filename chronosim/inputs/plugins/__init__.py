"""Users' code: reading it, running it apart from other plugins, and finding its classes and their options."""
