"""What an action set off, in plain sentences, for replays."""

from dataclasses import dataclass

from chronosim.engine import words as w
from chronosim.engine.actions import Action
from chronosim.engine.base_game import BaseGame
from chronosim.engine.bits import side_of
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
    text: str
    era: str = ""
    kind: str | None = None
    at: str | None = None
    size: int = 0


def narrate(game: BaseGame, action: Action | str) -> list[Event]:
    """Apply an action, and say what followed from it."""
    story: list[tuple[int, int, int, int]] = []
    earlier = len(game.effects())
    game.state.story = story
    try:
        game.apply(action)
    finally:
        game.state.story = None
    return [*(_tell(game, *note) for note in story), *map(tell_effect, game.effects()[earlier:])]


def _tell(game: BaseGame, event: int, *facts: int) -> Event:
    if event == w.COLLECTED:
        era, seat, ecus = facts
        return Event("income", f"Seat {seat} collects {ecus} from {ERAS[era].title()}.", ERAS[era])
    if event == w.REWARDED:
        reward, seat, ecus = facts
        name = list(game.rules.reward)[reward]
        if ecus > 0:
            return Event("reward", f"The reward {name} gives seat {seat} {spell_ecus(ecus)}.")
        return Event("reward", f"The fine {name} takes {spell_ecus(-ecus)} from seat {seat}.")
    (era, kind, cell), (what, sentence) = facts, _TELLING[event]
    text = sentence.format(kind=KINDS[kind], era=ERAS[era].title(), at=spell_cell(cell), why=_WHY.get(game.state.stop))
    return Event(what, text, ERAS[era], KINDS[kind], spell_cell(cell), side_of(kind))


def tell_effect(effect: Effect) -> Event:
    return Event("house", effect.sentence)
