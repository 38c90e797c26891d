"""Which findings a report has, and in which part of its first page each belongs."""

from enum import Enum, auto
from functools import cached_property

from chronosim.metrics import Advice
from chronosim.report.findings import Finding, advice, baseline, variants
from chronosim.report.findings.confirmation import Check, Confirmation
from chronosim.report.findings.effects import family_of
from chronosim.report.findings.holding import Claim, Status
from chronosim.report.findings.shifts import Shift, claim_of, shifts_of
from chronosim.report.subject import Subject
from chronosim.runs import Run
from chronosim.studies import Arm

MOST_LEADS = 2  # with more changes than this, the answer counts them and doesn't tell each
MOST_CONFIRMED = 6  # of the changes' main effects
MOST_OTHERS = 3  # shifts beyond the main ones
CLAIMS = ("Shift", "Deterrent", "UnfairSeat", "Duel", "Dearest")  # the findings that tell of a clear difference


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


def telling(shift: Shift, as_answer: bool = False) -> Finding:
    return Finding("Shift", shift.metric.name, shift=shift, as_answer=as_answer)


class Outline:
    def __init__(self, subject: Subject, confirmation: Confirmation | None = None) -> None:
        self.subject = subject
        self.confirmation = confirmation
        self.worth = list(baseline.worth(subject))  # empty unless the study asks what rules are worth
        self.shifts = [shifts_of(subject, group) for group in subject.groups]  # for each change
        self.leads = [shifts[0] for shifts in self.shifts if shifts]
        self._answered = self.leads if len(subject.groups) <= MOST_LEADS else []
        self._steady = variants.steady(subject)
        silent = [group for group, shifts in zip(subject.groups, self.shifts, strict=True) if not shifts]
        self._quiet = variants.quiet(subject, silent)

    @cached_property
    def checks(self) -> list[Check]:
        """What the confirming player saw of the claims, so far."""
        return self.confirmation.check(self._claims()) if self.confirmation else []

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
        return [*([Finding("NothingBuilt")] if idle else []), *variants.blindness(self.subject)]

    def unsettled(self, run: Run | None) -> list[Finding]:
        """The open question that matters most. `run` is the one that can play on to settle it, if there is one."""
        if self.subject.compared and all(map(self.subject.is_blind, self.subject.compared)):
            return []  # more games of the same players would settle nothing
        return list(advice.unsettled(self.subject, run, [metric.topic for metric, *_ in self._steady]))

    @cached_property
    def parts(self) -> dict[Part, list[Finding]]:
        """Within each part, the findings that matter most come first."""
        subject = self.subject
        if not self.leads and [each.kind for each in self._quiet] == ["SameGames"]:
            return {Part.ANSWER: self._quiet}
        if not subject.enough_games:
            return {Part.ANSWER: [Finding("TooFew")]}
        parts = self._of_worth() if self.worth else self._of_changes() if subject.groups else self._of_the_game()
        if not subject.blind:
            parts[Part.ADVICE] = self._advice()
            parts[Part.LOOK][:0] = advice.misses(subject)
        evidence = []
        if self._answered and len(subject.settings) > 1:
            evidence.append(Finding("Holding", "#all", shifts=self._answered))
        if self.confirmation and self._claims():
            link = "#confirmation" if self.checks else ""
            evidence.append(Finding("Confirmed", link, player=self.confirmation.player, checks=self.checks))
        claims = any(each.kind in CLAIMS for findings in parts.values() for each in findings)
        parts[Part.SURE] = [*(evidence or [Finding("Caveat", "#reading", claims=claims)]), *parts.get(Part.SURE, ())]
        return {part: parts[part] for part in Part if parts.get(part)}

    def _of_changes(self) -> dict[Part, list[Finding]]:
        subject, quiet, each_change = self.subject, self._quiet, []
        if not self.leads:
            answer, quiet = quiet[-1:], quiet[:-1]
        elif not self._answered:
            answer = [Finding("Overview", "#all", moving=len(self.leads))]
            each_change = [telling(lead) for lead in sorted(self.leads, key=lambda shift: -shift.weight)]
        elif deterrent := variants.deterrent(subject, self.leads):
            answer = [deterrent]
        else:
            answer = [telling(lead, as_answer=True) for lead in self.leads]
        refuted = [check.claim for check in self.checks if check.status in (Status.REVERSED, Status.ABSENT)]
        others = [telling(shift) for shift in self._others() if claim_of(shift.example) not in refuted]
        steady = [Finding("Steady", metric.name, bounds=self._steady) for metric, *_ in self._steady[:1]]
        unfair = [each for each in baseline.seats(subject) if each.kind == "UnfairSeat"]
        return {
            Part.ANSWER: answer,
            Part.EACH: each_change,
            Part.CHANGES: [*list(variants.skill(subject))[:MOST_LEADS], *others, *variants.interaction(subject)],
            Part.SAME: [*steady, *(each for each in quiet if each.kind not in ("Undecided", "Blind"))],
            Part.SURE: [each for each in quiet if each.kind == "Undecided"],
            Part.LOOK: [] if subject.comparing else [*baseline.winners(subject), *unfair],
        }

    def _of_the_game(self) -> dict[Part, list[Finding]]:
        winners, seats = list(baseline.winners(self.subject)), list(baseline.seats(self.subject))
        return {
            Part.ANSWER: winners[:1] or seats[:1],
            Part.STRATEGIES: [*winners[1:], *baseline.duels(self.subject)],
            Part.PLAY: list(baseline.typical(self.subject)),
            Part.LOOK: seats if winners else seats[1:],
        }

    def _of_worth(self) -> dict[Part, list[Finding]]:
        barred = [name for name, *_ in baseline.losses(self.subject)]
        reading = "reason" in barred and not self.subject.main.rules.readings.ruins_score
        caveat = [Finding("RuinsScoreNothing")] if reading else []
        return {Part.ANSWER: self.worth[:1], Part.WORTH: self.worth[1:], Part.LOOK: caveat}

    def _others(self) -> list[Shift]:
        """The largest shifts beyond each change's main one, each of another metric, with those of a cause together."""

        def order(shift: Shift) -> tuple[bool, bool, int, float]:
            return shift.metric.name != self.subject.best_wins, shift.example.direct, len(shift.settings), -shift.weight

        told, further = {family_of(shift.metric) for shift in self.leads}, list[Shift]()
        told |= {"surcharge_cards", "surcharge_burden"}  # that a surcharge gets paid goes without saying
        for shift in sorted((each for shifts in self.shifts for each in shifts[1:] if not each.fragile), key=order):
            if family_of(shift.metric) not in told and len(further) < MOST_OTHERS:
                told.add(family_of(shift.metric))
                further.append(shift)
        causes = [shift.cause for shift in (*self.leads[-1:], *further)]
        return sorted(further, key=lambda shift: causes.index(shift.cause))

    def _advice(self) -> list[Finding]:
        subject = self.subject
        changing = any(ranking.advice is Advice.CHANGE for ranking in subject.rankings)
        spare = [] if changing else [each for lead in self.leads for each in variants.spare(subject, lead)]
        refuted = advice.refuted(subject, self.confirmation) if self.confirmation else ()
        return [*advice.choices(subject), *refuted, *advice.deciding(subject)[:1], *spare]

    def _claims(self) -> list[Claim]:
        """Those that a confirming player plays again. It sits in every seat, so they are not about strategies."""
        subject = self.subject
        effects = [effect for shift in self._answered for effect in shift.effects]  # at every player count
        effects += [shift.example for shift in self.leads[:MOST_CONFIRMED] if not self._answered]
        claims = [*map(claim_of, effects), *(claim_of(shift.example) for shift in self._others())]
        claims += filter(None, [] if self.worth else [baseline.unfair_seat(subject)])
        return [
            claim
            for claim in claims
            if claim.after.baseline == subject.main.label and "[" not in claim.metric.name
            if not any(arm and subject.is_blind(arm) for arm in (claim.before, claim.after))
        ]
