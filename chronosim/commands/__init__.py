"""One module for each command, with the one function that does its work and knows nothing of click.

The modules are this package's face: import `chronosim.commands.run`, so that a command loads only what it needs.
"""
