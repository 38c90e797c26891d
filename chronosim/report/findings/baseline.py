"""Findings on the game as it stands: its seats, its strategies, how it plays, and what each rule is worth."""

from collections.abc import Iterator

from chronosim.metrics import Comparison, barred_from, distinct, grouped
from chronosim.report.findings import Finding
from chronosim.report.findings.holding import standings
from chronosim.report.subject import Subject
from chronosim.stats import Verdict

TYPICAL = ("ecus", "margin", "comebacks", "conflict", "stock_out")


def unfair_seats(subject: Subject) -> list[Comparison]:
    """Those that are clearly off their fair share of the wins, the furthest first."""
    seats = (each.best for count in subject.players for each in subject.measures.seats(subject.main, count))
    return sorted((each for each in seats if each.clear), key=lambda each: -round(abs(each.estimate.value), 9))


def seats(subject: Subject, only_faults: bool = False) -> Iterator[Finding]:
    unfair = unfair_seats(subject)
    uneven = {each.players for each in unfair}
    for worst in unfair[:1]:
        also = sorted(uneven - {worst.players})
        yield Finding("UnfairSeat", worst.metric.name, seat=worst, also=also, settings=standings(subject, worst))
    # Between unequal players skill swamps the seat, so an even split would prove nothing.
    if not (subject.tournament or only_faults) and (even := sorted({*subject.players} - uneven)):
        bound = max(each.answer.bound for count in even for each in subject.measures.seats(subject.main, count))
        yield Finding("EvenSeats", "win_seat_0", counts=even, bound=bound)


def winners(subject: Subject) -> Iterator[Finding]:
    """Each strategy that clearly wins most at some player counts, and then the counts that have none."""
    leads = filter(None, (subject.measures.leader(subject.main, players) for players in subject.players))
    groups = grouped(leads, lambda lead: lead.clear and lead.rivals[0])
    for own in sorted(groups.values(), key=lambda own: not own[0].clear):
        yield Finding("Winner", own[0].metric.name, lead=own[0], counts=[each.players for each in own])


def typical(subject: Subject) -> Iterator[Finding]:
    """The study's own metrics and headline, and then how a game usually goes, at one player count."""
    asked = [name for name in subject.measures.headline if name in subject.own or subject.measures.study.headline]
    for name in distinct(asked if subject.tournament else [*asked, *TYPICAL]):
        if found := subject.measures.value(subject.main, subject.focus, name):
            yield Finding("Typical", name, metric=subject.metrics[name], value=found.value)


def losses(subject: Subject, metric: str = "ecus") -> dict[tuple[str, int], Comparison]:
    """What one seat loses when it alone is barred from a thing, by thing and player count, the largest loss first."""
    found = (each for each in subject.measures.of_kind("worth") if each.metric.name == metric)
    in_order = sorted(found, key=lambda each: -round(each.estimate.value, 9))
    return {(barred_from(each.arms[0].strategies) or "", each.players): each for each in in_order}


def worth(subject: Subject) -> Iterator[Finding]:
    """A large loss as an example, and then the things that pay, that harm, that hardly matter and that are open."""
    ecus, wins = losses(subject), losses(subject, "win_seat_0")
    groups: dict[str, dict[str, list[int]]] = {"pays": {}, "harms": {}, "small": {}, "open": {}}
    for place, ((barred, players), loss) in enumerate(ecus.items()):
        if place == 0 and loss.clear and loss.rises:
            yield Finding("Dearest", "worth", barred=barred, loss=loss)
        if proof := next((each for each in (loss, wins[barred, players]) if each.clear), None):
            use = "pays" if proof.rises else "harms"
        else:
            use = "small" if loss.answer.verdict is Verdict.WITHIN else "open"
        groups[use].setdefault(barred, []).append(players)
    yield from (Finding("Worth", "worth", use=use, counts=counts) for use, counts in groups.items() if counts)
