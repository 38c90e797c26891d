"""What every finding has."""


class Finding:
    """One thing that a report says. The macro that has the name of its class words it."""

    @property
    def link(self) -> str:
        """Where its figures are: a metric's name for the explorer, or "#anchor" for a section."""
        return ""
