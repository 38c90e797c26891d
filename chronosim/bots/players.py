"""The strategies that come with chronosim, each put together from a search, an evaluator and its pruning."""

from collections import deque
from typing import ClassVar

from chronosim.bots.candidates.pruning import Pruning
from chronosim.bots.chance import any_action
from chronosim.bots.evaluators.evaluator import Evaluator
from chronosim.bots.evaluators.heuristic import Heuristic
from chronosim.bots.search.beam import Beam
from chronosim.bots.search.one_move import OneMove
from chronosim.bots.search.search import Search
from chronosim.bots.weights import fitted
from chronosim.engine import Action, check_forbiddable
from chronosim.inputs import InputError, fold
from chronosim.rules import Setup
from chronosim.strategies import Strategy, View

NODES = 5_000
_MOST_NODES = 10**9


class BuiltIn(Strategy):
    """`without` bars it from what a house rule can forbid: one name, or several joined by +."""

    def __init__(self, without: str = "") -> None:
        self._without = frozenset(fold(name) for name in without.split("+") if name.strip())

    def _refuse_unfit(self, setup: Setup) -> None:
        """Raise InputError if its options make no sense under these rules."""
        for name in sorted(self._without):
            check_forbiddable(setup, name)


class Random(BuiltIn):
    """Takes any legal action, each as likely as the next."""

    name = "random"

    def choose(self, view: View) -> Action:
        return any_action(view, self._without)


class Thinker(BuiltIn):
    """Borrows a search for as long as it lives, since making one takes longer than a game."""

    _idle: ClassVar[deque[tuple[object, Search]]] = deque(maxlen=16)
    _search: Search | None = None

    def __init__(self, without: str = "") -> None:
        super().__init__(without)
        self._weights = fitted(self.name)

    def _evaluator(self) -> Evaluator:
        return Heuristic(self._weights)

    def _pruning(self) -> tuple[Pruning, Pruning]:
        """Of its own moves, and of its rivals'. A player that counts on vacant domains on Reason prepares them."""
        return Pruning(demolitions=True, reason=not self._weights.vacant, sites=True), Pruning(True, True, True)

    def _new_search(self, view: View) -> Search:
        return OneMove(view, self._evaluator(), self._weights, *self._pruning())

    def _borrow(self, view: View) -> Search:
        for _ in range(len(self._idle)):
            make, search = self._idle.pop()
            if make == self._make():
                return search
            self._idle.appendleft((make, search))
        return self._new_search(view)

    def _make(self) -> object:
        """Players of one make can use each other's search."""
        return type(self), self._weights

    def choose(self, view: View) -> Action:
        if self._search is None:
            self._search = self._borrow(view)
        return self._search.decide(view, self._without)

    def __del__(self) -> None:
        if self._search is not None:
            self._idle.append((self._make(), self._search))


class Greedy(Thinker):
    """Makes the best single move, weighing écus, income to come, rivals' losses and the cards that it uses up."""

    name = "greedy"


class Planner(Thinker):
    """Searches whole turns, and looks at what each leaves open to rivals. `nodes` is its budget for a turn."""

    name = "planner"

    def __init__(self, nodes: int = NODES, without: str = "") -> None:
        super().__init__(without)
        if not 1 <= nodes <= _MOST_NODES:
            raise InputError(f"nodes must be from 1 to {_MOST_NODES}, not {nodes}")
        self._nodes = nodes

    def _new_search(self, view: View) -> Search:
        search = Beam(view, self._evaluator(), self._weights, *self._pruning())
        search.nodes = self._nodes
        return search

    def _make(self) -> object:
        return super()._make(), self._nodes


class Warlord(Planner):
    """A planner that wins on Might, by holding domains with keeps and castles."""

    name = "warlord"


class Abbot(Planner):
    """A planner that wins on Faith, by holding domains with monasteries and abbeys."""

    name = "abbot"


class Guildmaster(Planner):
    """A planner that wins on Reason, by populating towns and renovating the ruins beside them."""

    name = "guildmaster"


class Saboteur(Planner):
    """A planner that wins by its rivals' losses: joins, paradoxes and demolition."""

    name = "saboteur"


BUILT_IN: tuple[type[Strategy], ...] = (Random, Greedy, Planner, Warlord, Abbot, Guildmaster, Saboteur)
