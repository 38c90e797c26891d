"""What a house rule did, as data. Logs and records keep it, so that a replay needs no plugin."""

from __future__ import annotations

import re
from typing import NamedTuple

from chronosim.inputs import InputError, quote
from chronosim.rules import HOOKS, spell_ecus

_FORM = re.compile(
    rf"(\d{{1,9}}) ({'|'.join(HOOKS)}) (\S+) (pay \d -?\d{{1,9}}|draw \d \d|set \S+ \d{{1,9}}|"
    r"forbid \S+|(?:order|winners)(?: \d)+)"
)


class Effect(NamedTuple):
    """It came just before the action numbered `step`.

    `what` and its `details` are one of: pay seat écus, draw seat cards, set key value, forbid name, order seats, and
    winners seats.
    """

    step: int
    hook: str
    rule: str
    what: str
    details: tuple[int | str, ...]

    def __str__(self) -> str:
        return " ".join(map(str, (*self[:4], *self.details)))

    @classmethod
    def parse(cls, text: str) -> Effect:
        match = _FORM.fullmatch(text.strip())
        if match is None:
            raise InputError(f'{quote(text)} is not what a house rule did, written like "4 before_turn tax pay 0 -1"')
        what, *words = match[4].split()
        details = tuple(int(word) if word.lstrip("-").isdecimal() else word for word in words)
        return cls(int(match[1]), match[2], match[3], what, details)

    @property
    def sentence(self) -> str:
        first, last = self.details[0], self.details[-1]
        if self.what == "pay":
            ecus = spell_ecus(abs(int(last)))
            deed = f"gives seat {first} {ecus}" if int(last) > 0 else f"takes {ecus} from seat {first}"
        elif self.what == "draw":
            deed = f"has seat {first} draw {last} {'card' if last == 1 else 'cards'}"
        elif self.what == "set":
            deed = f"sets {first} to {last} for this turn"
        elif self.what == "forbid":
            deed = f'forbids "{first}" for this turn'
        else:
            seats = ", ".join(map(str, self.details))
            deed = f"orders the round {seats}" if self.what == "order" else f"gives the win to seat {seats}"
        return f"The house rule {self.rule} {deed}."
