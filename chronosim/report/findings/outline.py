"""Which findings a report has, and in which part of its first page each belongs."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from itertools import chain

from chronosim.metrics import Advice
from chronosim.report.findings import advice, baseline, variants, worth
from chronosim.report.findings.confirmation import Confirmation, Confirmed
from chronosim.report.findings.effects import family_of
from chronosim.report.findings.finding import Finding
from chronosim.report.findings.holding import Claim, Status
from chronosim.report.findings.shifts import Shift, claim_of, shifts_of
from chronosim.report.subject import Subject
from chronosim.runs import Run
from chronosim.studies import Arm

MOST_LEADS = 2  # with more changes than this, the answer counts them and doesn't tell each
MOST_CONFIRMED = 6  # main effects
MOST_OTHERS = 3  # shifts beyond the main ones


class Part(Enum):
    ANSWER = auto()
    EACH = auto()
    CHANGES = auto()
    SAME = auto()
    STRATEGIES = auto()
    PLAY = auto()
    WORTH = auto()
    ADVICE = auto()
    LOOK = auto()
    SURE = auto()


@dataclass(frozen=True)
class TooFew(Finding):
    deals: int


@dataclass(frozen=True)
class NothingBuilt(Finding):
    """Nobody built a tile in any game."""


@dataclass(frozen=True)
class Caveat(Finding):
    """What the findings rest on."""

    claims: bool  # whether the page tells of any clear difference

    @property
    def link(self) -> str:
        return "#reading"


class Outline:
    def __init__(self, subject: Subject, confirmation: Confirmation | None = None) -> None:
        self.subject = subject
        self._confirmation = confirmation
        self.worth = list(worth.worth(subject))
        self.shifts = [shifts_of(subject, group) for group in subject.groups]  # for each change
        self.leads = [shifts[0] for shifts in self.shifts if shifts]
        self.quiet = variants.quiet(subject, [g for g, own in zip(subject.groups, self.shifts, strict=True) if not own])
        self.seats = [] if self.worth else list(baseline.seats(subject))

    @cached_property
    def confirmed(self) -> Confirmed | None:
        claims = self._claims()
        return self._confirmation.check(claims) if self._confirmation and claims else None

    def to_confirm(self) -> dict[int, list[Arm]]:
        """By player count, the arms of the first setting that the advice and the leading findings rest on."""
        main, labels = self.subject.main.label, dict[int, set[str]]()
        for claim in self._claims():
            labels.setdefault(claim.players, {main}).update(arm.label for arm in (claim.before, claim.after) if arm)
        for ranking in self.subject.rankings:
            labels.setdefault(ranking.players, {main}).add(advice.arm_of(ranking.recommended).label)
        arms = self.subject.measures.arms.values()
        return {players: [arm for arm in arms if arm.label in labels[players]] for players in sorted(labels)}

    def alerts(self) -> list[Finding]:
        """What a reader must know before anything else."""
        tiles = (values.get("tiles") for values in self.subject.measures.values.values())
        idle = not any(each is None or each.value for each in tiles)
        return [*([NothingBuilt()] if idle else []), *variants.blindness(self.subject)]

    @cached_property
    def parts(self) -> dict[Part, list[Finding]]:
        """Within each part, the findings that matter most come first."""
        subject = self.subject
        if not self.leads and [each.reason for each in self.quiet] == [variants.Reason.SAME_GAMES]:
            return {Part.ANSWER: [*self.quiet]}
        if not subject.enough_games:
            return {Part.ANSWER: [TooFew(subject.deals)]}
        parts = self._of_worth() if self.worth else self._of_changes() if subject.groups else self._of_the_game()
        parts[Part.ADVICE] = self._advice()
        misses = [] if subject.blind else list(advice.misses(subject))
        parts[Part.LOOK] = [*misses, *parts.get(Part.LOOK, ()), *([] if self.worth else baseline.unused(subject))]
        told = [each for each in self.leads[:MOST_LEADS] if each.settings and len(subject.groups) <= MOST_LEADS]
        claims = (Shift, variants.Lead, variants.Deterrent, baseline.UnfairSeat, baseline.Duel, worth.Dearest)
        evidence: list[Finding] = [variants.Holding(told)] if told else []
        evidence += [self.confirmed] if self.confirmed else []
        caveat = Caveat(any(isinstance(each, claims) for each in chain(*parts.values())))
        parts[Part.SURE] = [*(evidence or [caveat]), *parts.get(Part.SURE, ())]
        return {part: parts[part] for part in Part if parts.get(part)}

    def unsettled(self, run: Run | None) -> list[Finding]:
        """The open question that matters most. `run` is the one that can play on to settle it, if there is one."""
        if self.subject.compared and all(map(self.subject.is_blind, self.subject.compared)):
            return []  # more games of the same players would settle nothing
        steady = (each for each in self.parts.get(Part.SAME, ()) if isinstance(each, variants.Steady))
        return [*advice.unsettled(self.subject, run, [metric.topic for each in steady for metric, *_ in each.bounds])]

    def _of_changes(self) -> dict[Part, list[Finding]]:
        subject, quiet, many = self.subject, self.quiet, len(self.subject.groups) > MOST_LEADS
        answer: Sequence[Finding] = [variants.Lead(shift) for shift in self.leads]
        if not self.leads:
            answer, quiet = quiet[-1:], quiet[:-1]
        elif many:
            answer = [variants.Overview(len(self.leads), len(subject.groups))]
        elif deterrent := variants.deterrent(subject, self.leads):
            answer = [deterrent]
        checks = self.confirmed.checks if self.confirmed else ()
        refuted = [check.claim for check in checks if check.status in (Status.REVERSED, Status.ABSENT)]
        unknown = (variants.Reason.TOO_FEW_GAMES, variants.Reason.BLIND)
        unfair = [each for each in self.seats if isinstance(each, baseline.UnfairSeat)]
        return {
            Part.ANSWER: list(answer),
            Part.EACH: [*sorted(self.leads, key=lambda shift: -shift.weight)] if many else [],
            Part.CHANGES: [
                *list(variants.skill(subject))[:MOST_LEADS],
                *(shift for shift in self._others() if claim_of(shift.example) not in refuted),
                *variants.interaction(subject),
            ],
            Part.SAME: [*variants.steady(subject), *(each for each in quiet if each.reason not in unknown)],
            Part.SURE: [each for each in quiet if each.reason is variants.Reason.TOO_FEW_GAMES],
            Part.LOOK: [] if subject.comparing else [*baseline.winners(subject), *unfair],
        }

    def _of_the_game(self) -> dict[Part, list[Finding]]:
        subject = self.subject
        winners, seats = list[Finding](baseline.winners(subject)), list[Finding](self.seats)
        return {
            Part.ANSWER: winners[:1] or seats[:1],
            Part.STRATEGIES: [*winners[1:], *baseline.duels(subject)],
            Part.PLAY: list(baseline.typical(subject)),
            Part.LOOK: seats if winners else seats[1:],
        }

    def _of_worth(self) -> dict[Part, list[Finding]]:
        subject = self.subject
        found: list[Finding] = [*worth.dearest(subject), *self.worth]
        reading = "reason" in worth.losses(subject) and not subject.main.rules.readings.ruins_score
        return {
            Part.ANSWER: found[:1],
            Part.WORTH: found[1:],
            Part.LOOK: [worth.RuinsScoreNothing()] if reading else [],
        }

    def _others(self) -> list[Shift]:
        """The largest shifts beyond each change's main one, each of another metric, with those of a cause together."""
        told, further = {family_of(shift.metric) for shift in self.leads}, list[Shift]()
        candidates = (shift for shifts in self.shifts for shift in shifts[1:] if not shift.fragile)
        for shift in sorted(
            candidates,
            key=lambda each: (
                each.link != self.subject.best_wins,
                each.example.direct,
                len(each.settings),
                -each.weight,
            ),
        ):
            if family_of(shift.metric) not in told and len(further) < MOST_OTHERS:
                told.add(family_of(shift.metric))
                further.append(shift)
        causes = [shift.cause for shift in (*self.leads[-1:], *further)]
        return sorted(further, key=lambda shift: causes.index(shift.cause))

    def _advice(self) -> list[Finding]:
        subject = self.subject
        if subject.blind:
            return []
        changing = any(ranking.advice is Advice.CHANGE for ranking in subject.rankings)
        spare = [] if changing else [each for lead in self.leads for each in variants.spare(subject, lead)]
        refuted = advice.refuted(subject, self._confirmation) if self._confirmation else ()
        return [*advice.choices(subject), *refuted, *advice.deciding(subject)[:1], *spare]

    def _claims(self) -> list[Claim]:
        """Those that a confirming player plays again. It sits in every seat, so they are not about strategies."""
        subject = self.subject
        effects = [shift.example for shift in (*self.leads[:MOST_CONFIRMED], *self._others())]
        if len(subject.groups) <= MOST_LEADS:  # the answer speaks of every player count
            effects += [effect for shift in self.leads for effect in shift.effects if effect != shift.example]
        claims = [
            *map(claim_of, effects),
            *(each.claim for each in self.seats if isinstance(each, baseline.UnfairSeat)),
        ]
        return [
            claim
            for claim in claims
            if claim.after.baseline == subject.main.label and "[" not in claim.metric.name
            if not any(arm and subject.is_blind(arm) for arm in (claim.before, claim.after))
        ]
