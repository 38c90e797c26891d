"""What training and reviews need of `master`: a player with any model, and what its network makes of a position."""

from functools import lru_cache
from typing import NamedTuple, cast

from chronosim.bots.evaluators.network.model import Model, shipped_model
from chronosim.bots.evaluators.network.network import Network
from chronosim.bots.evaluators.network.tables import tables_of
from chronosim.bots.observer import Observer
from chronosim.bots.players import Master
from chronosim.engine import Action, Game, parse_cards
from chronosim.rules import published
from chronosim.strategies import View

NO_LEARNER = -1


class Outlook(NamedTuple):
    chances: list[float]  # of winning, by seat
    ecus: list[float]  # expected at the end


class Pupil(Master):
    """In a turn that it plays with some `curiosity`, it makes more of Reason than its network does."""

    curiosity = 0

    def __init__(self, model: Model, effort: int = 1, without: str = "") -> None:
        super().__init__(effort, None, without)
        self.model = model

    def decide(self, view: View) -> Action:
        network = cast(Network, self.search(view).evaluator)
        network.curiosity = self.curiosity
        try:
            return super().decide(view)
        finally:
            network.curiosity = 0  # another player may borrow this search


@lru_cache(maxsize=2)
def observer_of(model: Model) -> Observer:
    return Observer(tables_of(model), View(Game(published(), 2), 0, 0))


def outlook(game: Game, kept: str = "", model: Model | None = None) -> Outlook:
    """Say how the seats stand if the turn ends now, going by public facts and by the cards that it keeps."""
    if game.over:
        return Outlook([(seat in game.winners) / len(game.winners) for seat in range(game.players)], list(game.ecus))
    observer = observer_of(model or shipped_model())
    observer.look(View(game, game.actor, 0), parse_cards(kept), NO_LEARNER, frozenset())
    chances = observer.chances()
    return Outlook([chance / sum(chances) for chance in chances], observer.finals())
