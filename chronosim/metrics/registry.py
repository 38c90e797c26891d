"""Every metric, with its one-line definition beside the code that counts it, and its sums by deal."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import permutations
from typing import Any

import numpy as np

from chronosim.metrics import tension
from chronosim.metrics.games import WIN, Games
from chronosim.metrics.lists import distinct
from chronosim.metrics.metric import SHARE, Count, Metric
from chronosim.rules import ERAS, KINDS, PLAYER_COUNTS, Setup
from chronosim.runs import terrains_of
from chronosim.stats import Array, DealSums
from chronosim.studies import Matchup

SURCHARGES = ("surcharge", "terrain", "readings.surcharges_add")


def per_game(values: Callable[[Games], Array]) -> Count:
    """The mean per game of an array by game."""
    return lambda g: (values(g), g.ones[:, 0])


def _each(name: str, label: str, what: str, values: Callable[[Games], Array], *priced_by: str, **more: Any) -> Metric:
    """How often a player does something in a game. `values` counts it by game and seat."""
    what = f"{what}, per player and game."
    return Metric(name, f"{label} per player", "", what, lambda g: (values(g), g.ones), priced_by=priced_by, **more)


def _caused(name: str, what: str) -> Metric:
    return _each(name, name, what, lambda g: g.caused(name))


def _done(name: str, verb: str, what: str, *priced_by: str) -> Metric:
    return _each(name, name, what, lambda g: g.done(verb), *priced_by, use=True)


def _total(
    name: str, label: str, what: str, *priced_by: str, unit: str = "écus", table: str = "turns", **more: Any
) -> Metric:
    """The sum of the column of this name. Runs that are older than the column have nothing to count."""

    def count(g: Games) -> tuple[Array, Array]:
        seats = g.ones * g.known(table, name)[:, None]
        if not seats.any():
            return seats, seats
        return seats * (g.total(name) if table == "turns" else g.result(name)), seats

    what = f"{what}, per player and game."
    return Metric(name, f"{label} per player", unit, what, count, priced_by=priced_by, columns={table: [name]}, **more)


def _land(land: str, name: str | None = None) -> Metric:
    return Metric(
        name or f"{land}_share",
        f"the share of tiles on {land}",
        SHARE,
        f"Of the tiles built or upgraded, the share that cover a {land} cell.",
        lambda g: (g.tiles(**{land: True}) if g.known("actions", land).all() else 0 * g.ones, g.tiles()),
        primary=land != "river",
        title=f"Tiles on {land}",
        topic=f"tiles on {land}",
        priced_by=(f"surcharge.{land}" if land in ("forest", "mountain") else f"terrain.{land}",),
        use=True,
    )


def _terrain() -> Iterator[Metric]:
    yield from map(_land, ("forest", "mountain", "river"))
    yield _total(
        "surcharge_cards",
        "surcharge cards",
        "Cards spent on surcharges for terrain",
        *SURCHARGES,
        unit="cards",
        primary=True,
        topic="surcharges paid",
    )
    yield Metric(
        "surcharge_burden",
        "the share of played cards that pay a surcharge",
        SHARE,
        "Of the cards played, the share that paid a surcharge.",
        lambda g: (g.total("surcharge_cards"), g.total("cards_played")),
        priced_by=SURCHARGES,
    )
    yield _each("tiles", "tiles", "Tiles built or upgraded, echoes apart", Games.tiles)
    for era in ERAS[:2]:
        what = f"Tiles built or upgraded on {era.title()}"
        yield _each(f"tiles_{era}", f"tiles on {era.title()}", what, partial(Games.tiles, era=era))
    for era in ERAS:
        what = f"Cells of {era.title()} under a tile when the game ends."
        count = per_game(partial(Games.last, column=f"covered_{era}"))
        yield Metric(f"covered_{era}", f"cells covered on {era.title()}", "cells", what, count)
    yield Metric(
        "crowding",
        "crowding",
        SHARE,
        "Cells of Faith under a tile when the game ends, as a share of all the cells of the map.",
        per_game(partial(Games.last, column="covered_faith")),
        primary=True,
        divisor=lambda setup: sum(map(len, setup.rows)),
        revision=2,  # the first divided by the cells that carry no surcharge, so a surcharge raised it
    )


def _conflict(g: Games) -> Array:
    events: Array = g.caused("joins") + g.caused("downsizings") + g.caused("paradoxes") + g.done("demolish")
    return events


def _rivalry() -> Iterator[Metric]:
    what = "Joins, downsizings, paradoxes and demolitions added up"
    yield _each("conflict", "conflict", what, _conflict, primary=True, unit_of_change="clashes")
    yield _caused("joins", "Times that a tile or its echo joined domains (rule 5.3)")
    yield _caused("downsizings", "Ties settled by a downsizing (rule 7.4), for whoever caused the tie")
    yield _caused("paradoxes", "Buildings destroyed by echoes (rule 6.3)")
    yield _done("demolitions", "demolish", "Small buildings demolished (rule 4.4)", "cost.demolish")
    yield _total("taken", "income taken from rivals", "How much a player's turns lowered the rivals' incomes")
    yield Metric(
        "contested_share",
        "the share of contested domains",
        SHARE,
        "Of the final domains on Might and Faith with an owned building, the share where several players own one.",
        lambda g: (g.last("contested"), g.last("domains")),
        title="Contested domains",
    )


def _seat(seat: int) -> Iterator[Metric]:
    yield Metric(
        f"win_seat_{seat}",
        f"seat {seat}'s win rate",
        SHARE,
        f"The share of games won by seat {seat}; tied players share a win.",
        lambda g: (g.wins[:, seat], WIN * g.ones[:, seat]),
        primary=True,
        title=f"Wins of seat {seat}",
        topic="any seat's win rate",
        grain=WIN,
    )
    yield Metric(
        f"edge_seat_{seat}",
        f"seat {seat}'s écus above the table's mean",
        "écus",
        f"Seat {seat}'s final écus minus the mean of its table.",
        lambda g: (g.players * g.ecus[:, seat] - g.ecus.sum(axis=1), g.players * g.ones[:, seat]),
        priced_by=("start_ecus",),
        signed=True,
        plus=True,
    )


def _economy() -> Iterator[Metric]:
    yield Metric(
        "ecus",
        "final écus",
        "écus",
        "A player's écus at the end.",
        lambda g: (g.ecus, g.ones),
        primary=True,
        priced_by=("start_ecus",),
    )
    yield _total("bonus", "bonus écus", "Écus earned as building bonuses", "bonus")
    for era in ERAS:
        yield _total(f"income_{era}", f"income from {era.title()}", f"Écus collected on {era.title()}")
    yield _total("spent", "écus spent", "Écus paid to exchange, travel and demolish, and for terrain", "cost")
    for verb in ("exchange", "travel", "demolish"):
        yield _total(f"spent_{verb}", f"écus spent to {verb}", f"Écus paid to {verb}", f"cost.{verb}")
    what = "Écus paid as surcharges for terrain (rule 11.2)"
    yield _total("spent_terrain", "écus spent on terrain", what, *SURCHARGES)
    what = "Écus that house rules gave, less those that they took"
    yield _total("house_ecus", "écus from house rules", what, "house", table="results", signed=True)
    what = "Écus that rewards gave, less those that fines took (rule 11.7)"
    yield _total("reward_ecus", "écus from rewards", what, "reward", table="results", signed=True)
    yield _total("house_cards", "cards from house rules", "Cards that house rules drew", "house", unit="cards")
    yield _total("cards_played", "cards played", "Cards played, surcharges included", unit="cards")
    yield _total("cards_wasted", "cards wasted", "Cards discarded unplayed as a turn ended", unit="cards")
    yield Metric(
        "stock_out",
        "the share of games where a tile runs out",
        SHARE,
        "The share of games in which some turn ends with a kind of tile out of stock.",
        per_game(lambda g: g.total("empty_stocks").sum(axis=1) > 0),
    )
    yield Metric(
        "cubes_out",
        "the share of games where cubes run out",
        SHARE,
        "The share of games in which some player ends a turn without a free cube.",
        per_game(lambda g: (g.played * (g.turn("cubes") == 0)).sum(axis=(1, 2)) > 0),
    )


def _closeness() -> Iterator[Metric]:
    what = "The most écus at the table minus the next most; 0 if they are equal."
    yield Metric("margin", "the winning margin", "écus", what, per_game(tension.margin), primary=True)
    what = "The share of games that end in a shared win."
    yield Metric("shared_wins", "the share of tied games", SHARE, what, per_game(lambda g: g.wins.max(axis=1) < WIN))
    what = "Times per game that a new player leads alone as a round ends, on écus plus income due."
    yield Metric("lead_changes", "lead changes per game", "", what, per_game(tension.lead_changes))
    yield Metric(
        "comebacks",
        "the share of comebacks",
        SHARE,
        "The share of games won by a player who was behind, on écus plus income due, after the middle round (4 of 7).",
        lambda g: (tension.comeback(g), WIN * g.ones[:, 0]),
        grain=WIN,
    )
    what = "The round after which the winner leads for good, on écus plus income due."
    yield Metric("decided_round", "the deciding round", "rounds", what, per_game(tension.decided_round))


def _usage() -> Iterator[Metric]:
    yield _done("exchanges", "exchange", "Exchanges of cards (rule 3.1)", "cost.exchange")
    yield _done("swaps", "swap", "Swaps with the market (rule 11.1)", "market")
    yield _done("travels", "travel", "Pawns moved to another board (rule 4.1)", "cost.travel")
    yield _done("builds", "build", "New tiles built (rule 4.2)")
    yield _done("upgrades", "upgrade", "Buildings upgraded (rule 4.3)")
    yield _done("populates", "populate", "Cubes put on civil buildings on Reason (rule 4.5)")
    yield _done("renovates", "renovate", "Cubes put on ruins (rule 4.6)", "renovation", "bonus.renovate")
    what = "Ruins whose renovation was finished (rule 4.6)"
    yield _each("renovations", "finished renovations", what, lambda g: g.caused("renovated"), "renovation")
    for kind in KINDS:
        what = f"Tiles built as, or upgraded to, {'an' if kind == 'abbey' else 'a'} {kind}"
        yield _each(f"built_{kind}", f"{kind} tiles", what, partial(Games.tiles, kind=kind), f"buildings.{kind}")
    yield _caused("echoes", "Echoes placed on a later board (rule 6.1)")
    causes = {"stock": "an empty stock", "cubes": "a lack of cubes", "dominion": "dominion", "hierarchy": "hierarchy"}
    for stop, cause in causes.items():
        label, what = f"echoes stopped by {cause}", f"Echoes stopped by {cause} (rule 6.4)"
        yield _each(f"stopped_{stop}", label, what, partial(Games.tiles, stopped=stop))


def _round(number: int) -> Iterator[Metric]:
    def leader_wins(g: Games) -> tuple[Array, Array]:
        """The win, out of WIN squared, of a player picked at random among those who led."""
        goes_on = g.rounds > number
        return (tension.at_round(g.lead, number) * g.wins).sum(axis=1) * goes_on, WIN * WIN * goes_on

    yield Metric(
        f"ecus_round_{number}",
        f"écus after round {number}",
        "écus",
        f"A player's écus after round {number}.",
        lambda g: (tension.at_round(g.turn("ecus"), number), tension.at_round(g.played, number)),
        priced_by=("start_ecus",),
        min_rounds=number,
    )
    yield Metric(
        f"leader_wins_round_{number}",
        f"the win rate of the leader after round {number}",
        SHARE,
        f"The share of games won by the player who led after round {number}, on écus plus income due.",
        leader_wins,
        min_rounds=number + 1,  # after the last round there is a winner, and no leader
        grain=WIN * WIN,
    )


_SEATS = [metric for seat in range(max(PLAYER_COUNTS)) for metric in _seat(seat)]
METRICS = {m.name: m for m in (*_terrain(), *_rivalry(), *_SEATS, *_economy(), *_closeness(), *_usage())}

# The primary metrics that a report tells of first.
HEADLINE = ("forest_share", "mountain_share", "surcharge_cards", "ecus", "margin", "conflict")

# The metrics that a tournament also gives for each strategy.
STYLE = (
    *("ecus", "bonus", "income_might", "income_faith", "income_reason", "tiles_might", "tiles_faith", "populates"),
    *("renovates", "renovations", "joins", "downsizings", "paradoxes", "demolitions", "taken", "travels", "exchanges"),
    *("surcharge_cards", "cards_wasted"),
)


def _tournament(strategies: Sequence[str]) -> Iterator[Metric]:
    def own(count: Count | None, name: str, g: Games) -> tuple[Array, Array]:
        assert count is not None
        seats, (top, bottom) = g.held(name), count(g)
        return top * seats, bottom * seats

    def ahead(name: str, rival: str, g: Games) -> tuple[Array, Array]:
        met = g.held(name)[:, :, None] & g.held(rival)[:, None, :]
        points = 1 + np.sign(g.finish[:, :, None] - g.finish[:, None, :])
        return (points * met).sum(axis=2), 2 * met.sum(axis=2)

    for name in strategies:
        what = f"The share of games won from a seat that {name} held."
        count = partial(own, lambda g: (g.wins, WIN * g.ones), name)
        yield Metric(
            f"win[{name}]",
            f"the win rate of {name}",
            SHARE,
            what,
            count,
            primary=True,
            title=f"Wins of {name}",
            topic="any strategy's win rate",
            grain=WIN,
        )
        for metric in (METRICS[key] for key in STYLE):
            label, what = f"{metric.label} for {name}", f"{metric.definition[:-1]}, for {name}."
            yield Metric(f"{metric.name}[{name}]", label, metric.unit, what, partial(own, metric.count, name))
    for name, rival in permutations(strategies, 2):
        label = f"how often {name} finishes ahead of {rival}"
        what = f"How often {name} finishes ahead of {rival} at the same table; a tie counts half."
        yield Metric(f"ahead[{name} > {rival}]", label, SHARE, what, partial(ahead, name, rival), grain=2)


def metrics_for(tables: Sequence[Matchup], players: int) -> Iterator[Metric]:
    """What the games of any of these have: METRICS, and then the metrics by terrain, by round and by strategy."""
    empty_seats = tuple(f"_seat_{seat}" for seat in range(players, max(PLAYER_COUNTS)))
    yield from (metric for metric in METRICS.values() if not metric.name.endswith(empty_seats))
    for land in terrains_of(tables):
        yield _land(land, f"terrain_{land}_share" if f"{land}_share" in METRICS else None)
    rounds = max(table.rules.rounds for table in tables)
    yield from (metric for number in range(1, rounds + 1) for metric in _round(number) if metric.min_rounds <= rounds)
    rivals = (name for table in tables if len(set(table.strategies)) > 1 for name in table.strategies)
    yield from _tournament(distinct(rivals))


def deal_sums(games: Games, metrics: Sequence[Metric]) -> dict[str, DealSums]:
    """The sums of these metrics for each arm in a batch, by the arm's label."""
    counts = np.empty((2, len(metrics), games.count))
    for place, metric in enumerate(metrics):
        assert metric.count is not None
        for side, values in enumerate(metric.count(games)):
            counts[side, place] = (values * games.counted).sum(axis=1) if values.ndim > 1 else values
    sums = {}
    for label, rows in games.by_arm.items():
        rows = rows[np.argsort(games.deals[rows], kind="stable")]
        numbers, starts, sizes = np.unique(games.deals[rows], return_index=True, return_counts=True)
        top, bottom = np.add.reduceat(counts[:, :, rows], starts, axis=2)
        sums[label] = DealSums(numbers, sizes, top.T, bottom.T)
    return sums


def under(setup: Setup, metrics: Sequence[Metric], sums: DealSums) -> DealSums:
    """The sums with what their metrics take from the rules."""
    divisors = [metric.divisor(setup) if metric.divisor else 1 for metric in metrics]
    return sums._replace(denominators=sums.denominators * divisors)
