"""What training and reviews need of `master`: a player with any model, and what its network makes of a position."""

from functools import lru_cache
from typing import NamedTuple

from chronosim.bots.evaluators.network.model import Model, shipped_model
from chronosim.bots.evaluators.network.network import Network
from chronosim.bots.evaluators.network.tables import tables_of
from chronosim.bots.players import Master
from chronosim.bots.search.turns.effort import EFFORTS
from chronosim.engine import Action, Game, parse_cards
from chronosim.strategies import View

NO_LEARNER = -1


class Outlook(NamedTuple):
    chances: list[float]  # of winning, by seat
    ecus: list[float]  # expected at the end


class Seen(NamedTuple):
    """A position at the end of a turn. The first four are the bytes of the network's inputs."""

    setting: bytes
    seats: bytes
    purses: bytes
    summaries: bytes
    roles: bytes  # for each summary, a bit for each owner, and then a bit for each challenger
    ecus: list[int]  # by seat, so far
    finals: list[float]  # by seat, the écus expected at the end


class Pupil(Master):
    """In a turn that it begins with some `curiosity`, it makes more of Reason than its network does."""

    curiosity = 0

    def __init__(self, model: Model, effort: int = 1, without: str = "") -> None:
        super(Master, self).__init__(without)
        self._model, self._effort = model, EFFORTS[effort]

    def choose(self, view: View) -> Action:
        search = self._search or self._borrow(view)
        search.curiosity, self._sample = self.curiosity, search.state
        action = super().choose(view)
        search.curiosity = 0
        return action

    def seen(self, game: Game, end: Action, learner: int) -> Seen:
        """The position as a turn is ended so. In its own turn, that is the sample that it has just thought on."""
        state = self._sample if game.seat == learner else game._state
        return Seen(*_network(self._model).position(state, parse_cards(end.cards), learner))


@lru_cache(maxsize=2)
def _network(model: Model) -> Network:
    return Network(tables_of(model))


def outlook(game: Game, kept: str = "", model: Model | None = None) -> Outlook:
    """How the seats stand if the turn on hand ends now, from public facts and the cards that it keeps."""
    if game.over:
        return Outlook([(seat in game.winners) / len(game.winners) for seat in range(game.players)], list(game.ecus))
    network = _network(model or shipped_model())
    ecus = network.position(game._state, parse_cards(kept), NO_LEARNER)[-1]
    chances = network.chances(game._state, parse_cards(kept))
    return Outlook([chance / sum(chances) for chance in chances], ecus)
