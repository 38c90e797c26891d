"""The first page of an audit, and the sections behind it."""
