"""Which moves are worth telling apart."""
