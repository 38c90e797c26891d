"""What an action set off, in plain sentences, for replays."""

from dataclasses import dataclass

from chronosim.engine import words as w
from chronosim.engine.actions import Action
from chronosim.engine.base_game import BaseGame
from chronosim.engine.bits import has_bit, side_of
from chronosim.engine.house.effects import Effect
from chronosim.engine.notation import spell_cell
from chronosim.rules import ERAS, KINDS, spell_ecus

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


def narrate(game: BaseGame, action: Action | str) -> list[Event]:
    """Apply an action, and say what followed from it."""
    state, seat = game.state, game.seat
    paying = game.paying_boards() if str(action).startswith("end") else 0
    incomes = [game.income(era)[seat] for era in ERAS] if paying else []
    story: list[tuple[int, int, int, int]] = []
    earlier = len(game.effects())
    state.story = story
    try:
        game.apply(action)
    finally:
        state.story = None
    events = [_tell(event, era, kind, cell, state.stop) for event, era, kind, cell in story if event != w.REWARDED]
    for era in range(w.ERAS):
        if has_bit(paying, era):
            text = f"Seat {seat} collects {incomes[era]} from {ERAS[era].title()}."
            events.append(Event("income", ERAS[era], None, None, 0, text))
    names = list(game.rules.reward)
    events += [_tell_reward(names[reward], paid, ecus) for event, reward, paid, ecus in story if event == w.REWARDED]
    return events + list(map(tell_effect, game.effects()[earlier:]))


def _tell(event: int, era: int, kind: int, cell: int, stop: int) -> Event:
    what, sentence = _TELLING[event]
    text = sentence.format(kind=KINDS[kind], era=ERAS[era].title(), at=spell_cell(cell), why=_WHY.get(stop))
    return Event(what, ERAS[era], KINDS[kind], spell_cell(cell), side_of(kind), text)


def _tell_reward(name: str, seat: int, ecus: int) -> Event:
    if ecus > 0:
        return Event("reward", "", None, None, 0, f"The reward {name} gives seat {seat} {spell_ecus(ecus)}.")
    return Event("reward", "", None, None, 0, f"The fine {name} takes {spell_ecus(-ecus)} from seat {seat}.")


def tell_effect(effect: Effect) -> Event:
    return Event("house", "", None, None, 0, effect.sentence)
