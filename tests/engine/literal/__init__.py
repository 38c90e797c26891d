"""A slow, literal model of docs/rules.md, written without sight of the engine. Comments cite the rules' numbers."""
