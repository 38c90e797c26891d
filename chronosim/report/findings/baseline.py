"""Findings on the game as it stands: its seats, its strategies, how it plays, and what each rule is worth."""

from collections.abc import Iterator
from itertools import pairwise

from chronosim.metrics import Comparison, Key, Leader, barred_from
from chronosim.report.findings import Finding
from chronosim.report.findings.holding import Claim, standings
from chronosim.report.subject import Subject
from chronosim.stats import Verdict

NEARLY_FAIR = 0.06  # a looser bound on the seats' win rates is not worth stating
TYPICAL = ("ecus", "margin", "comebacks", "conflict", "stock_out")


def unfair_seat(subject: Subject) -> Claim | None:
    """The seat that is furthest from its fair share of the wins, if any is clearly off it."""
    clear = [(key, each.estimate) for key, each in _seats(subject).items() if each.clear]
    claims = (Claim(subject.metric(key.metric), key.players, None, subject.main, each) for key, each in clear)
    return max(claims, key=lambda claim: round(abs(claim.estimate.value), 9), default=None)


def seats(subject: Subject) -> Iterator[Finding]:
    fair = _seats(subject)
    uneven = sorted({key.players for key in fair if fair[key].clear})
    if claim := unfair_seat(subject):
        also = [count for count in uneven if count != claim.players]
        yield Finding("UnfairSeat", claim.metric.name, claim=claim, also=also, settings=standings(subject, claim))
    # Between unequal players skill swamps the seat, so an even split would prove nothing.
    counts = [] if subject.tournament else [count for count in subject.players if count not in uneven]
    bounds = {count: max(fair[key].answer.bound for key in fair if key.players == count) for count in counts}
    if even := [count for count in counts if bounds[count] <= NEARLY_FAIR]:
        yield Finding("EvenSeats", "win_seat_0", counts=even, bound=max(bounds[count] for count in even))
    if unsure := [count for count in counts if count not in even]:
        yield Finding("UnsureSeats", "win_seat_0", counts=unsure)


def _seats(subject: Subject) -> dict[Key, Comparison]:
    found = subject.measures.comparisons
    keys = (Key("fair", subject.main.label, n, f"win_seat_{seat}") for n in subject.players for seat in range(n))
    return {key: found[key].pooled or found[key] for key in keys if key in found}


def winners(subject: Subject) -> Iterator[Finding]:
    """Each strategy that clearly wins most at some player counts, and then the counts that have none."""
    groups: dict[str, dict[int, Leader]] = {}
    for players in subject.players if subject.tournament else ():
        if leader := subject.measures.leader(subject.main, players):
            groups.setdefault(leader.name if leader.clear else "", {})[players] = leader
    for name in sorted(groups, key=lambda name: not name):
        players = subject.focus if subject.focus in groups[name] else next(iter(groups[name]))
        leader = groups[name][players]
        yield Finding("Winner", f"win[{leader.name}]", leader=leader, counts=list(groups[name]), players=players)


def duels(subject: Subject) -> Iterator[Finding]:
    """Each strategy that clearly finishes ahead of the next one down."""
    names = subject.strategies(subject.main)
    for winner, loser in pairwise(names) if len(names) > 2 else ():
        key = Key("fair", subject.main.label, subject.focus, f"ahead[{winner} > {loser}]")
        if (found := subject.measures.comparisons.get(key)) and found.clear and found.estimate.value > 0:
            yield Finding("Duel", key.metric, winner=winner, loser=loser, share=1 / 2 + found.estimate.value)


def typical(subject: Subject) -> Iterator[Finding]:
    """The study's own metrics and headline, and then how a game usually goes, at the fewest players and the most."""
    study = subject.measures.digest.study
    asked = [name for name in subject.measures.headline if name in subject.own or (study and study.headline)]
    for name in dict.fromkeys(asked if subject.tournament else [*asked, *TYPICAL]):
        ends = {n: subject.measures.value(subject.main, n, name) for n in (subject.players[0], subject.players[-1])}
        if by_count := {count: each.value for count, each in ends.items() if each}:
            yield Finding("Typical", name, metric=subject.metric(name), by_count=by_count)


def losses(subject: Subject, metric: str = "ecus") -> list[tuple[str, int, Comparison]]:
    """What one seat loses when it alone is barred from a thing, by thing and player count, the largest loss first."""
    arms, found = subject.measures.arms, subject.measures.comparisons
    keys = (key for key in found if (key.kind, key.metric) == ("worth", metric))
    each = [(barred_from(arms[key.label].strategies) or "", key.players, found[key]) for key in keys]
    return sorted(each, key=lambda loss: -round(loss[2].estimate.value, 9))


def worth(subject: Subject) -> Iterator[Finding]:
    """A large loss as an example, and then the things that pay, that harm, that hardly matter and that are open."""
    found, wins = losses(subject), {(barred, n): each for barred, n, each in losses(subject, "win_seat_0")}
    for barred, players, loss in found[:1]:
        if loss.clear and loss.estimate.value > 0:
            yield Finding("Dearest", "worth", barred=barred, players=players, loss=loss.estimate.value)
    groups: dict[str, dict[str, list[int]]] = {"pays": {}, "harms": {}, "small": {}, "open": {}}
    for barred, players, loss in found:
        if proof := next((each for each in (loss, wins[barred, players]) if each.clear), None):
            use = "pays" if proof.estimate.value > 0 else "harms"
        else:
            use = "small" if loss.answer.verdict is Verdict.WITHIN else "open"
        groups[use].setdefault(barred, []).append(players)
    yield from (Finding("Worth", "worth", use=use, counts=counts) for use, counts in groups.items() if counts)
