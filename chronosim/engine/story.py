"""What an action set off, in plain sentences, for replays."""

from dataclasses import dataclass

from chronosim.engine import words as w
from chronosim.engine.actions import Action
from chronosim.engine.bits import side_of
from chronosim.engine.game import Game
from chronosim.engine.notation import spell_cell
from chronosim.rules import ERAS, KINDS

_TELLING = {
    w.ECHO: ("echo", "The {kind} echoes onto {era} at {at}."),
    w.STOPPED: ("stopped", "The echo of the {kind} stops before {era}: {why}."),
    w.PARADOX: ("paradox", "The echo destroys the {kind} at {at} on {era}."),
    w.ERASED: ("erased", "So the {kind} at {at} never existed, and leaves {era} too."),
    w.JOIN: ("join", "The {kind} at {at} joins domains on {era}."),
    w.DOWNSIZING: ("downsizing", "The {kind} at {at} on {era} gives way, and is downsized."),
    w.FOLLOWED: ("downsizing", "Its twin on {era} is downsized to a {kind} at {at}."),
    w.REMOVED: ("removed", "Its twin, the {kind} at {at} on {era}, is removed."),
    w.RENOVATED: ("renovated", "The {kind} at {at} is renovated."),
}
_WHY = {
    w.NO_TILE: "the stock has no such tile",
    w.NO_CUBE: "its owner has no free cube",
    w.DOMINION: "it would join domains",
    w.HIERARCHY: "it would share the highest value",
}


@dataclass(frozen=True)
class Event:
    what: str
    era: str
    kind: str | None
    at: str | None
    size: int
    text: str


def narrate(game: Game, action: Action | str) -> list[Event]:
    """Apply an action, and say what followed from it."""
    state, seat = game._state, game.seat
    paying = game._boards_paying() if str(action).startswith("end") else 0
    incomes = [game.income(era)[seat] for era in ERAS] if paying else []
    story: list[tuple[int, int, int, int]] = []
    earlier = len(game._effects())
    state.story = story
    try:
        game.apply(action)
    finally:
        state.story = None
    events = []
    for event, era, kind, cell in story:
        what, sentence = _TELLING[event]
        at = spell_cell(cell)
        text = sentence.format(kind=KINDS[kind], era=ERAS[era].title(), at=at, why=_WHY.get(state.stop))
        events.append(Event(what, ERAS[era], KINDS[kind], at, side_of(kind), text))
    for era in range(w.ERAS):
        if paying >> era & 1:
            text = f"Seat {seat} collects {incomes[era]} from {ERAS[era].title()}."
            events.append(Event("income", ERAS[era], None, None, 0, text))
    return events + [Event("house", "", None, None, 0, effect.sentence) for effect in game._effects()[earlier:]]
