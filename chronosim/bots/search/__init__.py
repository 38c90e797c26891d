"""How far a player looks, and how it turns what it finds into actions."""
