"""One game of a run, played again from its logged actions. The engine says what each action set off."""

from dataclasses import dataclass
from typing import Any

from chronosim.engine import Event, Game, IllegalAction, narrate
from chronosim.rules import COLOURS, ERAS, KINDS, Rules
from chronosim.runs import Run, RunError

WORDS = {
    "exchange": "exchanges {1}",
    "travel": "travels from {1} to {2}",
    "build": "builds {2} at {3} on {1}",
    "upgrade": "upgrades to {2} at {3} on {1}",
    "demolish": "demolishes the building at {2} on {1}",
    "populate": "puts a cube on the civil building at {1} on Reason",
    "renovate": "puts a cube on the ruin at {1} on Reason",
    "choose": "chooses that the building at {2} on {1} gives way",
    "shrink": "puts the smaller tile at {2} on {1}",
    "end": "ends the turn",
}


@dataclass(frozen=True)
class Step:
    """An action, and the game as it stood afterwards. The first step is the deal, and has no action."""

    round: int
    seat: int  # whose turn it was
    actor: int
    action: str
    events: list[Event]
    position: dict[str, Any]
    incomes: list[list[int]]  # by seat, then by board

    def sentence(self) -> str:
        """The action in plain words."""
        words = self.action.split()
        if not words:
            return "The cards are dealt."
        named = {era: era.title() for era in ERAS} | {
            kind: f"{'an' if kind == 'abbey' else 'a'} {kind}" for kind in KINDS
        }
        text = WORDS[words[0]].format(*(named.get(word, word) for word in words))
        if words[-1].startswith("+"):
            text += f", with {words[-1][1:]} for the surcharge"
        elif words[0] == "end" and words[1:]:
            text += f", keeping {words[1]}"
        return f"Seat {self.actor} {text}."


@dataclass(frozen=True)
class Replay:
    number: int
    variant: str
    seed: int
    rules: Rules
    strategies: list[str]  # by seat
    winners: list[int]
    steps: list[Step]

    def outcome(self) -> str:
        ecus = self.steps[-1].position["ecus"][self.winners[0]]
        seats = " and ".join(f"{seat} ({self.strategies[seat]})" for seat in self.winners)
        return (
            f"Seats {seats} share the win with {ecus} écus."
            if self.winners[1:]
            else f"Seat {seats} wins with {ecus} écus."
        )


def replay_game(run: Run, number: int) -> Replay:
    """Apply the game's logged actions to its deal. No strategy is loaded."""
    results, _, actions = run._game(number)
    results = results.sort("seat")
    variant, seed = results["variant"][0], results["seed"][0]
    rules = next(arm.rules for arm in run._study.arms if arm.label == variant)
    game = Game(rules, players=len(results), seed=seed)

    def differs(what: str) -> RunError:
        return RunError(
            f"game {number} of {run._folder} does not replay as it was logged: {what}."
            f" It was played by chronosim {run._version}; replay it with that build."
        )

    steps = [Step(game.round, game.seat, game.actor, "", [], game.position(), _incomes(game))]
    for step, actor, hand, action in actions.sort("step").select("step", "seat", "hand", "action").iter_rows():
        if game.over or (game.actor, game.hands[game.actor]) != (actor, hand):
            raise differs(f"at step {step} seat {actor} should be acting, with the cards {hand}")
        round, seat = game.round, game.seat
        try:
            events = narrate(game, action)
        except IllegalAction as error:
            raise differs(f"at step {step}, {error}") from None
        steps.append(Step(round, seat, actor, action, events, game.position(), _incomes(game)))
    if not game.over or list(game.ecus) != results["ecus"].to_list():
        raise differs(f"it should end with the écus {results['ecus'].to_list()}")
    winners = [seat for seat, share in enumerate(results["win"]) if share]
    return Replay(number, variant, seed, rules, results["strategy"].to_list(), winners, steps)


def _incomes(game: Game) -> list[list[int]]:
    return [list(by_board) for by_board in zip(*(game.income(era) for era in ERAS), strict=True)]


def cell_of(name: str) -> tuple[int, int]:
    """The column and row of a cell such as `c4`, from 0."""
    return ord(name[0]) - ord("a"), int(name[1:]) - 1


def shape_of(kind: str) -> tuple[str, int]:
    """The colour of a kind of tile, and its side in cells."""
    colour, size = divmod(KINDS.index(kind), 3)
    return COLOURS[colour], size + 1
