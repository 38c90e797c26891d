"""The strategies that come with chronosim, each put together from a search, an evaluator and its pruning."""

from collections import deque
from dataclasses import replace
from typing import Any, ClassVar, Generic, TypeVar

from chronosim.bots.candidates.pruning import Pruning
from chronosim.bots.chance import any_action
from chronosim.bots.evaluators.evaluator import Evaluator
from chronosim.bots.evaluators.heuristic import Heuristic
from chronosim.bots.evaluators.network.model import read_model, shipped_model
from chronosim.bots.evaluators.network.tables import tables_of
from chronosim.bots.search.beam import Beam
from chronosim.bots.search.one_move import OneMove
from chronosim.bots.search.search import Search
from chronosim.bots.search.turns.effort import EFFORTS
from chronosim.bots.search.turns.search import TurnSearch
from chronosim.bots.weights import fitted
from chronosim.engine import Action, check_forbiddable
from chronosim.inputs import File, InputError, fold, located
from chronosim.rules import Setup
from chronosim.strategies import Strategy, View

AnySearch = TypeVar("AnySearch", Search, TurnSearch)
NODES = 5_000
PRUNED = Pruning(demolitions=True, reason=True, sites=True, links=True)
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


class Searcher(BuiltIn, Generic[AnySearch]):
    """Borrows a search until its turn ends. Making one takes longer than a game, and a shared one stays cached."""

    _idle: ClassVar[deque[tuple[object, Any]]] = deque(maxlen=16)
    _search: AnySearch | None = None

    def _new_search(self, view: View) -> AnySearch:
        raise NotImplementedError

    def _make(self) -> object:
        """Players of one make can use each other's search."""
        raise NotImplementedError

    def choose(self, view: View) -> Action:
        search = self._search or self._borrow(view)
        action: Action = search.decide(view, self._without)
        if search.is_done:
            self._hand_back()
        return action

    def _borrow(self, view: View) -> AnySearch:
        own = self._make()
        for _ in range(len(self._idle)):
            make, search = self._idle.pop()
            if make == own:
                self._search = search
                break
            self._idle.appendleft((make, search))
        self._search = self._search or self._new_search(view)
        return self._search

    def _hand_back(self) -> None:
        if self._search is not None:
            self._idle.append((self._make(), self._search))
            self._search = None

    __del__ = _hand_back


class Thinker(Searcher[Search]):
    """A player with fitted weights."""

    def __init__(self, without: str = "") -> None:
        super().__init__(without)
        self._weights = fitted(self.name)

    def _evaluator(self) -> Evaluator:
        return Heuristic(self._weights)

    def _pruning(self) -> tuple[Pruning, Pruning]:
        """Of its own moves, and of its rivals'. A player that counts on vacant domains on Reason prepares them."""
        return replace(PRUNED, reason=not self._weights.vacant), PRUNED

    def _new_search(self, view: View) -> Search:
        return OneMove(view, self._evaluator(), self._weights, *self._pruning())

    def _make(self) -> object:
        return type(self), self._weights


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


class Master(Searcher[TurnSearch]):
    """Has learned the game, and plays for the win. `effort` is 1, 2 or 3, and `model` a file from `chronosim train`."""

    name = "master"

    def __init__(self, effort: int = 2, model: File | None = None, without: str = "") -> None:
        super().__init__(without)
        if effort not in EFFORTS:
            raise InputError(f"effort must be 1, 2 or 3, not {effort}")
        self._effort = EFFORTS[effort]
        with located(model and model.path):
            self._model = read_model(model.read_bytes()) if model else shipped_model()

    def _new_search(self, view: View) -> TurnSearch:
        own = replace(PRUNED, reason=not self._effort.minds_reason, links=False, shrinks=True)
        return TurnSearch(view, tables_of(self._model), self._effort, own, replace(PRUNED, links=False, shrinks=True))

    def _make(self) -> object:
        return self._model, self._effort


BUILT_IN: tuple[type[Strategy], ...] = (Random, Greedy, Planner, Warlord, Abbot, Guildmaster, Saboteur, Master)
