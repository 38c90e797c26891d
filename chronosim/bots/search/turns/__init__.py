"""The search of `master`: whole turns for any hand, their best sites, and what the next player's hands could answer."""
