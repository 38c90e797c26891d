"""Findings on the game as it stands: its seats, its strategies, how it plays and what nobody uses."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from chronosim.metrics import Key, Leader, Metric
from chronosim.report.findings.finding import Finding
from chronosim.report.findings.holding import Claim, Status, standings
from chronosim.report.subject import Subject
from chronosim.rules import KINDS
from chronosim.studies import Arm

NEARLY_FAIR = 0.06  # a looser bound on the seats' win rates is not worth stating
RARE = 0.1  # times a game, by the whole table
USES = ("builds", "upgrades", "demolitions", "populates", "renovates", "travels", "exchanges")
TYPICAL = ("ecus", "margin", "comebacks", "conflict", "stock_out")


@dataclass(frozen=True)
class UnfairSeat(Finding):
    """The seat that is furthest from its fair share of the wins."""

    claim: Claim
    seat: int
    also_at: Sequence[int]  # the other player counts with a seat that is clearly off its share
    settings: Mapping[Status, Sequence[Arm]]

    @property
    def link(self) -> str:
        return self.claim.metric.name


@dataclass(frozen=True)
class EvenSeats(Finding):
    """No seat is clearly off its share at these player counts. A bound is given if the games set a useful one."""

    counts: Sequence[int]
    metric: Metric
    bound: float | None

    @property
    def link(self) -> str:
        return self.metric.name


@dataclass(frozen=True)
class Winner(Finding):
    """The strategy that won most at these player counts. Its figures are those of `players`."""

    leader: Leader
    counts: Sequence[int]
    players: int
    metric: Metric
    rate: float

    @property
    def link(self) -> str:
        return self.metric.name


@dataclass(frozen=True)
class Duel(Finding):
    """A strategy that clearly finishes ahead of the next one down."""

    winner: str
    loser: str
    players: int
    metric: Metric
    rate: float

    @property
    def link(self) -> str:
        return self.metric.name


@dataclass(frozen=True)
class Typical(Finding):
    """A metric's value at the fewest players and at the most."""

    metric: Metric
    by_count: Mapping[int, float]

    @property
    def link(self) -> str:
        return self.metric.name


@dataclass(frozen=True)
class Unused(Finding):
    """Actions and buildings that come up less than once in ten games, at every player count."""

    metrics: Sequence[Metric]

    @property
    def link(self) -> str:
        return self.metrics[0].name


def seats(subject: Subject) -> Iterator[UnfairSeat | EvenSeats]:
    found = subject.measures.comparisons
    keys = (Key("fair", subject.main.label, n, f"win_seat_{seat}") for n in subject.players for seat in range(n))
    fair = {key: found[key].pooled or found[key] for key in keys if key in found}
    uneven = sorted({key.players for key in fair if fair[key].clear})
    if uneven:
        key = max((key for key in fair if fair[key].clear), key=lambda key: round(abs(fair[key].estimate.value), 9))
        claim = Claim(subject.metric(key.metric), key.players, None, subject.main, fair[key].estimate)
        seat = int(key.metric.removeprefix("win_seat_"))
        yield UnfairSeat(claim, seat, [count for count in uneven if count != key.players], standings(subject, claim))
    bounds = {key.players: 0.0 for key in fair if key.players not in uneven}
    for key in (key for key in fair if key.players in bounds):
        bounds[key.players] = max(bounds[key.players], fair[key].answer.bound)
    # Between unequal players skill swamps the seat, so an even split would prove nothing.
    if bounds and not subject.tournament:
        metric = subject.metric("win_seat_0")
        if even := [count for count in bounds if bounds[count] <= NEARLY_FAIR]:
            yield EvenSeats(even, metric, max(bounds[count] for count in even))
        if unsure := [count for count in bounds if count not in even]:
            yield EvenSeats(unsure, metric, None)


def winners(subject: Subject) -> Iterator[Winner]:
    """Each clear leader once, and then the player counts that have none."""
    groups: dict[str, dict[int, Leader]] = {}
    for players in subject.players if subject.tournament else ():
        if leader := subject.measures.leader(subject.main, players):
            groups.setdefault(leader.name if leader.clear else "", {})[players] = leader
    for name in sorted(groups, key=lambda name: not name):
        players = subject.focus if subject.focus in groups[name] else next(iter(groups[name]))
        metric = subject.metric(f"win[{groups[name][players].name}]")
        rate = subject.measures.values[subject.main.label, players][metric.name].value
        yield Winner(groups[name][players], list(groups[name]), players, metric, rate)


def duels(subject: Subject) -> Iterator[Duel]:
    measures, players, names = subject.measures, subject.focus, subject.strategies(subject.main)
    for winner, loser in pairwise(names) if len(names) > 2 else ():
        name = f"ahead[{winner} > {loser}]"
        found = measures.comparisons.get(Key("fair", subject.main.label, players, name))
        if found and found.clear and found.estimate.value > 0:
            yield Duel(
                winner, loser, players, subject.metric(name), measures.values[subject.main.label, players][name].value
            )


def typical(subject: Subject) -> Iterator[Typical]:
    """The study's own metrics and headline, and then how a game usually goes."""
    study = subject.measures.digest.study
    asked = [name for name in subject.measures.headline if name in subject.own or (study and study.headline)]
    for name in dict.fromkeys(asked if subject.tournament else [*asked, *TYPICAL]):
        ends = {n: subject.measures.value(subject.main, n, name) for n in (subject.players[0], subject.players[-1])}
        if values := {count: each.value for count, each in ends.items() if each}:
            yield Typical(subject.metric(name), values)


def unused(subject: Subject) -> Iterator[Unused]:
    def is_rare(name: str) -> bool:
        values = {count: subject.measures.value(subject.main, count, name) for count in subject.players}
        return all(value and count * value.high < RARE for count, value in values.items())

    names = [name for name in (*USES, *(f"built_{kind}" for kind in KINDS)) if is_rare(name)]
    if names and not subject.is_blind(subject.main):
        yield Unused([subject.metric(name) for name in names])
