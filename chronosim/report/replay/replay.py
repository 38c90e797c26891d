"""One game to watch, from a record or from a run's logged actions. The engine says what each action set off."""

from chronosim.engine import Effect, IllegalAction, Record, play_back, record_of
from chronosim.runs import Run, RunError


class Replay:
    def __init__(self, record: Record, title: str) -> None:
        self.record, self.title, self.moments = record, title, play_back(record)

    def seat(self, seat: int) -> str:
        """A seat's number, with the name of whoever sat there."""
        name = names_in(self.record)[seat]
        return f"{seat} ({name})" if name else str(seat)

    def outcome(self) -> str:
        game = self.moments[-1].game
        if not game.over:
            return f"The game is unfinished: it is seat {game.seat}'s turn in round {game.round}."
        winners = (f"seat {self.seat(seat)} with {game.ecus[seat]} écus" for seat in game.winners)
        return f"The game was won by {' and '.join(winners)}."


def names_in(record: Record) -> list[str]:
    """Who sat in each seat, as far as the record says."""
    return [(record.strategies | record.names).get(seat, "") for seat in range(record.players)]


def replay_game(run: Run, number: int) -> Replay:
    """Apply the game's logged actions to its deal, and check them against the log. No strategy is loaded."""
    results, turns, actions = run.game(number)
    if games := run.manifest.records:
        return Replay(games[number].record, f"Game {number}: {games[number].file}")
    results = results.sort("seat")
    variant = results["variant"][0]
    rules = next(arm.rules for arm in run.study.arms if arm.label == variant)
    effects = [Effect.parse(text) for texts in turns["house"].drop_nulls() for text in texts.split(";")]
    game = Record(rules, len(results), results["seed"][0], effects=effects).start()

    def differs(what: str) -> RunError:
        return RunError(
            f"game {number} of {run.folder} does not replay as it was logged: {what}."
            f" It was played by chronosim {run.manifest.version}; replay it with that build."
        )

    for step, actor, hand, action in actions.sort("step").select("step", "seat", "hand", "action").iter_rows():
        if game.over or (game.actor, game.hands[game.actor]) != (actor, hand):
            raise differs(f"at step {step} seat {actor} should be acting, with the cards {hand}")
        try:
            game.apply(action)
        except IllegalAction as error:
            raise differs(f"at step {step}, {error}") from None
    if not game.over or list(game.ecus) != results["ecus"].to_list():
        raise differs(f"it should end with the écus {results['ecus'].to_list()}")
    record = record_of(game)
    record.strategies = dict(enumerate(results["strategy"]))
    return Replay(record, f"Game {number}: {variant}")
