"""The strategies that come with chronosim."""

from chronosim.bots.chance import any_action
from chronosim.bots.mind import Mind
from chronosim.bots.weights import fitted
from chronosim.engine import Action
from chronosim.inputs import InputError
from chronosim.strategies import Strategy, View

NODES = 5_000
_MOST_NODES = 10**9
_idle_minds: list[Mind] = []


class Random(Strategy):
    """Takes any legal action, each as likely as the next."""

    name = "random"

    def choose(self, view: View) -> Action:
        return any_action(view)


class Thinker(Strategy):
    """A strategy that borrows a Mind for as long as it lives."""

    _mind: Mind | None = None
    _view: View | None = None
    _nodes = 0

    def __init__(self) -> None:
        self._weights = fitted(self.name)

    def choose(self, view: View) -> Action:
        if view is not self._view or self._mind is None:
            self._mind, self._view = self._mind_for(view), view
        return self._mind.decide(view)

    def _mind_for(self, view: View) -> Mind:
        try:
            mind = self._mind or _idle_minds.pop()
        except IndexError:
            mind = None
        if mind is None or not mind.suits(view):
            mind = Mind(view)
        mind.take_on(self._weights, self._nodes)
        return mind

    def __del__(self) -> None:
        if self._mind is not None and _idle_minds is not None and len(_idle_minds) < 8:
            _idle_minds.append(self._mind)


class Greedy(Thinker):
    """Makes the best single move, weighing écus, income to come, rivals' losses and the cards that it uses up."""

    name = "greedy"


class Planner(Thinker):
    """Searches whole turns, and looks at what each leaves open to rivals. `nodes` is its budget for a turn."""

    name = "planner"

    def __init__(self, nodes: int = NODES) -> None:
        super().__init__()
        if not 1 <= nodes <= _MOST_NODES:
            raise InputError(f"nodes must be from 1 to {_MOST_NODES}, not {nodes}")
        self._nodes = nodes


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
