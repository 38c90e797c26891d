"""The strategies that come with chronosim. Each is put together from a search, an evaluator and a breadth."""

from collections import deque
from typing import ClassVar

from chronosim.bots.candidates.breadth import Breadth
from chronosim.bots.chance import any_action
from chronosim.bots.evaluators.evaluator import Evaluator
from chronosim.bots.evaluators.heuristic import Heuristic
from chronosim.bots.evaluators.network.model import read_model, shipped_model
from chronosim.bots.evaluators.network.network import Network
from chronosim.bots.evaluators.network.tables import tables_of
from chronosim.bots.presets import MASTER_EFFORTS, planner_effort
from chronosim.bots.search.one_move import OneMove
from chronosim.bots.search.search import Search
from chronosim.bots.search.whole_turn import WholeTurn
from chronosim.bots.weights import fitted
from chronosim.engine import Action, check_forbiddable
from chronosim.inputs import File, InputError, fold, located, wrong_type
from chronosim.rules import Setup
from chronosim.strategies import Strategy, View

MOST_NODES = 10**9


class BuiltIn(Strategy):
    """`without` bars it from what a house rule can forbid: one name, or several joined by +."""

    revision: ClassVar[int] = 1  # raised whenever its games change, so that a baseline can tell

    def __init__(self, without: str = "") -> None:
        self.without = frozenset(fold(name) for name in without.split("+") if name.strip())

    def check_options(self, setup: Setup) -> None:
        """Raise InputError if its options make no sense under these rules."""
        for name in sorted(self.without):
            check_forbiddable(setup, name)

    def choose(self, view: View) -> Action:
        if not isinstance(view, View):
            raise wrong_type("the view", "a View", view)
        return self.decide(view)

    def decide(self, view: View) -> Action:
        raise NotImplementedError


class Random(BuiltIn):
    """Takes any legal action, each as likely as the next."""

    name = "random"

    def decide(self, view: View) -> Action:
        return any_action(view, self.without)


class Searcher(BuiltIn):
    """Making a search takes longer than playing a game, so a player borrows an idle one until its turn ends."""

    _idle: ClassVar[deque[tuple[object, Search]]] = deque(maxlen=16)
    _search: Search | None = None

    def new_search(self, view: View) -> Search:
        raise NotImplementedError

    def search_key(self) -> object:
        """Return a key. Players with equal keys can share a cached search."""
        raise NotImplementedError

    def decide(self, view: View) -> Action:
        search = self.search(view)
        action: Action = search.decide(view, self.without)
        if search.is_done:
            self._hand_back()
        return action

    def search(self, view: View) -> Search:
        if self._search is None:
            self._search = self._take_idle() or self.new_search(view)
        return self._search

    def _take_idle(self) -> Search | None:
        own = self.search_key()
        for _ in range(len(self._idle)):
            key, search = self._idle.pop()
            if key == own:
                return search
            self._idle.appendleft((key, search))
        return None

    def _hand_back(self) -> None:
        if self._search is not None:
            self._idle.append((self.search_key(), self._search))
            self._search = None

    __del__ = _hand_back


class Fitted(Searcher):
    """Judges a position by the heuristic, with the weights that were fitted under its name."""

    def __init__(self, without: str = "") -> None:
        super().__init__(without)
        self.weights = fitted(self.name)

    def evaluator(self) -> Evaluator:
        return Heuristic(self.weights)


class Greedy(Fitted):
    """Makes the best single move, weighing écus, income to come, rivals' losses and the cards that it uses up."""

    name = "greedy"
    breadth = Breadth(every_shrink=True)

    def new_search(self, view: View) -> Search:
        return OneMove(view, self.evaluator(), self.breadth, self.weights)

    def search_key(self) -> object:
        return type(self), self.weights


class Planner(Fitted):
    """Searches whole turns, and looks at what each leaves open to rivals. `nodes` is its budget for a turn."""

    name = "planner"
    revision = 3
    breadth = Breadth(every_echo=True, links=True)

    def __init__(self, nodes: int = 5_000, without: str = "") -> None:
        super().__init__(without)
        if not 1 <= nodes <= MOST_NODES:
            raise InputError(f"nodes must be from 1 to {MOST_NODES}, not {nodes}")
        self.effort = planner_effort(nodes)

    def new_search(self, view: View) -> Search:
        return WholeTurn(view, self.evaluator(), self.breadth, self.effort, self.evaluator())

    def search_key(self) -> object:
        return type(self), self.weights, self.effort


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


class Master(Searcher):
    """Has learned the game, and plays for the win. `effort` is 1, 2 or 3, and `model` a file from `chronosim train`."""

    name = "master"
    revision = 3

    def __init__(self, effort: int = 2, model: File | None = None, without: str = "") -> None:
        super().__init__(without)
        if effort not in MASTER_EFFORTS:
            raise InputError(f"effort must be 1, 2 or 3, not {effort}")
        self.effort = MASTER_EFFORTS[effort]
        self.breadth = Breadth(every_echo=effort > 1, links=True)
        with located(model and model.path):
            self.model = read_model(model.read_bytes()) if model else shipped_model()

    def new_search(self, view: View) -> Search:
        tables = tables_of(self.model)
        return WholeTurn(view, Network(tables), self.breadth, self.effort, Network(tables))

    def search_key(self) -> object:
        return self.model, self.effort, self.breadth


BUILT_IN: tuple[type[Strategy], ...] = (Random, Greedy, Planner, Warlord, Abbot, Guildmaster, Saboteur, Master)
