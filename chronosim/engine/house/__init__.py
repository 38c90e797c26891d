"""House rules: calling their hooks, the table that a hook acts on, and the effects that it leaves."""
