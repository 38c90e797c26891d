"""What the games show, as data. templates/findings.txt makes sentences of it."""

from collections.abc import Sequence


class Finding:
    """One thing that a report says. The macro `kind` of templates/findings.txt words it, from these facts.

    `link` is where its figures are: a metric's name for the explorer, or "#anchor" for a section. `command` is
    something to try, as the words that follow `chronosim`.
    """

    def __init__(self, kind: str, link: str = "", command: Sequence[str] = (), **facts: object) -> None:
        self.kind, self.link, self.command, self.facts = kind, link, command, facts


# A first page: the "answer", and then each part that findings.txt has a heading for. What matters most comes first.
Parts = dict[str, list[Finding]]
