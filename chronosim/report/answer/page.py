"""Puts the first page together, and says which of its findings a confirmation should play again."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from chronosim.metrics import open_questions
from chronosim.report.answer.advice import advice, arm_of, rankings_of, reason
from chronosim.report.answer.cards import EXPLORATORY, card
from chronosim.report.answer.confirmation import Check, Confirmation, tag_of
from chronosim.report.answer.effects import MOVES, STAYS, Effect, course
from chronosim.report.answer.holding import Claim
from chronosim.report.answer.lines import MOST_LINES, claims_of, lines_of, untold
from chronosim.report.answer.standing import NONE, Told, about_seats, about_strategies, about_the_rest
from chronosim.report.page import Block, Card, Cards, Finding, Findings, Note
from chronosim.report.subject import UNEVEN, Subject
from chronosim.report.wording import at, counted, few, small
from chronosim.studies import Arm

MOST_CONFIRMED = 8  # lines, shared among the player counts
MOST_SIDE_EFFECTS = 5  # with their figures; the others are named


class Answer:
    def __init__(self, subject: Subject, confirmation: Confirmation | None = None, spent: bool = False) -> None:
        """`spent` is whether the run has played until clear as far as its budget allows."""
        self._more = "a larger --budget" if spent else "--until-clear"
        self.subject = subject
        self.confirmation = confirmation
        self.lines = lines_of(subject)
        self.standing = [*about_strategies(subject), *about_seats(subject)]

    @cached_property
    def checks(self) -> dict[Claim, Check]:
        claims = [claim for players in self.lines for claim in self._claims(players, MOST_LINES)]
        return self.confirmation.check(claims) if self.confirmation else {}

    def to_confirm(self) -> dict[int, list[Arm]]:
        """By player count, the arms of the first setting that the recommendation and the leading findings rest on."""
        subject, wanted = self.subject, {}
        for players in subject.players:
            claims = self._claims(players, min(MOST_LINES, MOST_CONFIRMED // len(subject.players)))
            arms = [arm for claim in claims if "[" not in claim.metric.name for arm in (claim.before, claim.after)]
            if ranking := rankings_of(subject).get(players):
                arms.append(arm_of(ranking.recommended))
            if labels := {arm.label for arm in arms if arm and arm.baseline == subject.main.label}:
                wanted[players] = [
                    arm for arm in subject.measures.arms.values() if arm.label in labels | {subject.main.label}
                ]
        return wanted

    def blocks(self) -> Iterator[Block]:
        subject = self.subject
        yield from advice(subject, self.confirmation)
        cards = [Card(at(players), found) for players in subject.players if (found := list(self._card(players)))]
        if subject.compared and not subject.keys("effect", subject.compared, list(subject.measures.metrics)):
            sides = (
                "The two runs"
                if subject.comparing
                else f"At these player counts, every variant and {subject.base_name}"
            )
            yield Findings([Finding(f"{sides} played the same games.", "Every difference is exactly 0.", NONE)])
        elif cards:
            yield Cards(cards)
        findings = [*self._side_effects(), *about_the_rest(subject), *map(self._tagged, self.standing)]
        if findings:
            yield Findings(findings)
        yield Note(" ".join(self._notes()))

    def _claims(self, players: int, lines: int) -> list[Claim]:
        claims = [claim for line in self.lines[players][:lines] for claim in claims_of(self.subject, line)]
        return claims + [told.claim for told in self.standing if told.claim and told.claim.players == players]

    def _card(self, players: int) -> Iterator[Finding]:
        if ranking := rankings_of(self.subject).get(players):
            yield reason(self.subject, ranking, self.confirmation)
        yield from card(self.subject, players, self.lines[players], self.checks, self.confirmation)

    def _tagged(self, told: Told) -> Finding:
        finding = told.finding
        if self.subject.compared:
            finding = replace(finding, headline=f"Under {self.subject.scope}: {small(finding.headline)}")
        return replace(finding, tag=tag_of([self.checks[told.claim]])) if told.claim in self.checks else finding

    def _side_effects(self) -> Iterator[Finding]:
        """The large, clear effects that the cards had no room for."""
        effects = untold(self.subject, self.lines)
        groups: dict[tuple[str, int], list[Effect]] = {}
        for name, effect in effects[:MOST_SIDE_EFFECTS]:
            groups.setdefault((name, effect.players), []).append(effect)
        sentences = [
            f"With {name} at {at(players)}: {'; '.join(course(self.subject, effect) for effect in own)}."
            for (name, players), own in groups.items()
        ]
        titles = [small(effect.metric.title) for _, effect in effects]
        if rest := [title for title in dict.fromkeys(titles) if title not in titles[:MOST_SIDE_EFFECTS]]:
            sentences.append(f"Also {few(rest, 20)}: the report's table of side effects has their figures.")
        if effects:
            yield Finding("Other large effects.", " ".join(sentences), EXPLORATORY)

    def _notes(self) -> Iterator[str]:
        if any(self.lines.values()):
            yield f"{MOVES.strip()} marks a clear change, and{STAYS}a step that shows none."
            if self.subject.uneven:
                yield UNEVEN
        if self.confirmation and self.confirmation.games:
            yield f"“Confirmed” means that {self.confirmation.player} saw it too, on fresh deals."
        elif self.confirmation and self.to_confirm():
            yield f"Nothing is confirmed by {self.confirmation.player} yet."
        if (left := len(open_questions(self.subject.measures))) and not self.subject.comparing:
            yield f"Still open: {counted(left, 'primary question')}."
            yield f"To play on, run it with --out FOLDER, --resume and {self._more}."
        yield "The players are programs: take a finding as something to try at the table."
