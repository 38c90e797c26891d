"""Which findings a report has, and in which part of its first page each belongs."""

from chronosim.metrics import Comparison, grouped
from chronosim.report.findings import Finding, Parts, advice, baseline, variants
from chronosim.report.findings.holding import Confirmation, Status
from chronosim.report.findings.shifts import Shift, family_of, shifts_of, telling
from chronosim.report.subject import Subject
from chronosim.runs import Run
from chronosim.studies import Arm

MOST_LEADS = 2  # with more changes than this, the answer counts them and doesn't tell each
MOST_CONFIRMED = 6  # of the changes' main effects
MOST_OTHERS = 3  # shifts beyond the main ones


class Outline:
    """`run` is the one that can play on to settle what is open, if there is one."""

    def __init__(self, subject: Subject, confirmation: Confirmation | None = None, run: Run | None = None) -> None:
        self.subject, self.confirmation, self.run = subject, confirmation, run
        self.worth = list(baseline.worth(subject))  # empty unless the study asks what rules are worth
        self.shifts = [shifts_of(subject, group) for group in subject.groups]  # for each change
        self.leads = [shifts[0] for shifts in self.shifts if shifts]
        self.answered = self.leads if len(subject.groups) <= MOST_LEADS else []
        self._others = self._other_shifts()
        self._claims = self._to_check()
        self.checks = confirmation.check(self._claims) if confirmation else []

    def to_confirm(self) -> dict[int, list[Arm]]:
        """By player count, the arms of the first setting that the advice and the leading findings rest on."""
        wanted = {(claim.players, arm) for claim in self._claims for arm in claim.arms}
        wanted |= {(each.players, each.recommended.arms[0]) for each in self.subject.rankings}
        main, *others = self.subject.measures.arms.values()
        return {n: [main, *(arm for arm in others if (n, arm) in wanted)] for n in sorted({n for n, _ in wanted})}

    def parts(self) -> Parts:
        subject = self.subject
        silent = [group for group, shifts in zip(subject.groups, self.shifts, strict=True) if not shifts]
        quiet, unsettled = variants.quiet(subject, silent), []
        if not subject.compared or not all(map(subject.is_blind, subject.compared)):  # or more games settle nothing
            unsettled = list(advice.unsettled(subject, self.run))
        if not self.leads and [each.kind for each in quiet] == ["SameGames"]:
            return {"answer": quiet, "sure": unsettled}
        if not subject.enough_games:
            return {"answer": [Finding("TooFew")], "sure": unsettled}
        parts = self._of_worth() if self.worth else self._of_changes(quiet) if subject.groups else self._of_the_game()
        faults = parts.pop("look")
        if not subject.blind:
            refuted = advice.refuted(subject, self.confirmation) if self.confirmation else ()
            parts["advice"] = [*advice.choices(subject), *refuted, *advice.deciding(subject)[:1]]
            faults = [*advice.misses(subject), *faults]
        undecided = [each for each in quiet if each.kind == "Undecided" and self.leads]
        return parts | {"look": faults, "sure": [*self._support(), *undecided, *unsettled]}

    def _of_changes(self, quiet: list[Finding]) -> Parts:
        subject, each_change = self.subject, []
        if not self.leads:
            answer, quiet = quiet[-1:], quiet[:-1]
        elif not self.answered:
            answer = [Finding("Overview", "#all", moving=len(self.leads))]
            each_change = list(telling(sorted(self.leads, key=lambda shift: -shift.weight)))
        elif deterrent := variants.deterrent(subject, self.leads):
            answer = [deterrent]
        else:
            answer = list(telling(self.leads, as_answer=True))
        refuted = [check.claim for check in self.checks if check.status in (Status.REVERSED, Status.ABSENT)]
        others = telling(shift for shift in self._others if shift.example not in refuted)
        steady = variants.steady(subject, {shift.metric.name for shift in (*self.leads, *self._others)})
        faults = [] if subject.comparing else [*baseline.winners(subject), *baseline.seats(subject, only_faults=True)]
        return {
            "answer": answer,
            "each": each_change,
            "changes": [*list(variants.skill(subject))[:MOST_LEADS], *others, *variants.interaction(subject)],
            "same": [*steady, *(each for each in quiet if each.kind not in ("Undecided", "Blind"))],
            "look": faults,
        }

    def _of_the_game(self) -> Parts:
        answer, *others = *baseline.winners(self.subject), *baseline.seats(self.subject)
        return {"answer": [answer], "play": list(baseline.typical(self.subject)), "look": others}

    def _of_worth(self) -> Parts:
        barred = [thing for thing, _ in baseline.losses(self.subject)]
        reading = "reason" in barred and not self.subject.main.rules.readings.ruins_score
        caveat = [Finding("RuinsScoreNothing")] if reading else []
        return {"answer": self.worth[:1], "worth": self.worth[1:], "look": caveat}

    def _support(self) -> list[Finding]:
        """Whether the answer holds in the other settings, and with the confirming player."""
        found = []
        if self.answered and self.subject.several_settings:
            found.append(Finding("Holding", "#all", shifts=self.answered))
        if self.confirmation and self._claims:
            link = "#confirmation" if self.checks else ""
            found.append(Finding("Confirmed", link, player=self.confirmation.player, checks=self.checks))
        return found or [Finding("Caveat", "#reading", claims=self.leads or self._claims)]

    def _other_shifts(self) -> list[Shift]:
        """The largest shifts beyond each change's main one, each of another metric."""

        def order(shift: Shift) -> tuple[bool, bool, float]:
            return shift.metric.name != self.subject.best_wins, shift.direct, -shift.weight

        # That a surcharge gets paid goes without saying.
        told = {"surcharge_cards", "surcharge_burden", *(family_of(shift.metric) for shift in self.leads)}
        firm = sorted((each for shifts in self.shifts for each in shifts[1:] if not each.fragile), key=order)
        families = grouped(firm, lambda shift: family_of(shift.metric))
        return [own[0] for family, own in families.items() if family not in told][:MOST_OTHERS]

    def _to_check(self) -> list[Comparison]:
        """What a confirming player plays again. It sits in every seat, so none of this is about strategies."""
        subject = self.subject
        claims = [effect for shift in self.answered for effect in shift.effects]  # at every player count
        claims += [shift.example for shift in ([] if self.answered else self.leads[:MOST_CONFIRMED]) + self._others]
        claims += [] if self.worth else baseline.unfair_seats(subject)[:1]
        own = (each for each in claims if each.arms[0].baseline == subject.main.label and "[" not in each.metric.name)
        return [each for each in own if not subject.is_blind(*each.arms)]
