"""What each rule is worth: the écus and wins that one seat loses when it alone is barred from using it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import polars as pl

from chronosim.metrics import Metric, barred_from, change_text, number, places
from chronosim.report.answer.standing import CLEAR, NONE, UNSURE, at_most
from chronosim.report.figures.charts import Dot, dots, drawn, limits
from chronosim.report.page import Block, Card, Cards, Cell, Figure, Finding, Findings, Heading, Note, Section, Table
from chronosim.report.sections.cells import BLANK, POINTS, difference_cell
from chronosim.report.subject import Subject
from chronosim.report.wording import at, listed
from chronosim.rules import ERAS
from chronosim.runs import Run
from chronosim.stats import Answer, Estimate, Question, Tally, Verdict, judge
from chronosim.studies import Study


class Loss(NamedTuple):
    """The barred seat's écus below its rivals', or its win rate below the fair share."""

    metric: Metric
    estimate: Estimate
    answer: Answer


Losses = dict[int, dict[str, tuple[Loss, Loss]]]  # by player count and what is barred: écus, then wins


def asks_worth(study: Study) -> bool:
    """Whether every arm bars one seat from another thing."""
    barred = [barred_from(arm.strategies) for arm in study.arms]
    return all(barred) and len(set(barred)) == len(barred)


def worth_sections(subject: Subject, run: Run) -> Iterator[Section]:
    losses, player = _losses(subject, run), subject.main.strategies[-1]
    cards = [Card(at(players), list(_card(own))) for players, own in losses.items()]
    note = (
        f"One seat is barred from one thing and the others are free, with every deal played from every seat. A loss is "
        f"how far that seat ends behind its rivals, and is what the thing is worth to {player}: a stronger player, or "
        "a person, may get more from it."
    )
    if any(each.tag == UNSURE for card in cards for each in card.items):
        note += " To play on, run it with --out FOLDER, --resume and more --games."
    yield Section("findings", "Findings", [*_reason(losses, player), Cards(cards), Note(note)])
    blocks: list[Block] = []
    order = sorted(losses[subject.focus], key=lambda name: -losses[subject.focus][name][0].estimate.value)
    for side, title in enumerate(("Écus lost", "Wins lost")):
        blocks += [Heading(title), _chart(losses, order, side, title)]
        rows: list[list[str | Cell]] = [
            [_name(name), *(_cell(own[name][side]) if name in own else BLANK for own in losses.values())]
            for name in order
        ]
        blocks.append(Table(POINTS * side, ["Without", *map(at, losses)], rows))
    yield Section("worth", "What each rule is worth", blocks)


def _losses(subject: Subject, run: Run) -> Losses:
    measures, arms = subject.measures, subject.measures.arms
    metrics = (subject.metric("ecus"), subject.metric("win_seat_0"))
    tallies = {(label, players): Tally(metrics, (1, -1)) for players in subject.players for label in arms}
    is_barred = pl.col("strategy").is_in([arm.strategies[0] for arm in arms.values()])
    for batch in run._batches({"results": ["variant", "deal", "strategy", "ecus", "win"], "turns": [], "actions": []}):
        sums = (
            batch.results.group_by("variant", "players", "deal", barred=is_barred)
            .agg(pl.sum("ecus"), (pl.sum("win") * metrics[1].grain).round(), seats=pl.len())
            .with_columns(games=pl.col("seats") * metrics[1].grain)
            .sort("deal")
        )
        for (label, players), rows in sums.group_by("variant", "players"):
            # With as many seats on each side, the sums of a deal cancel where the bar changed nothing.
            sides = [rows.filter(barred=False), rows.filter(barred=True).select(pl.selectors.numeric() * (players - 1))]
            tops, bottoms = (
                [side[names].to_numpy() for side in sides] for names in (["ecus", "win"], ["seats", "games"])
            )
            tallies[label, players].add(tops, bottoms)
    found = [
        # The rivals share the wins that the barred seat loses.
        (label, players, metric, estimate.scaled((players - 1) / players if metric.share else 1))
        for (label, players), tally in tallies.items()
        for metric, estimate in zip(metrics, tally.estimates().values(), strict=False)
    ]
    asked = [(each, metric.noticeable, 0, measures.look(label, n)) for label, n, metric, each in found]
    judged = judge([Question.difference(*each) for each in asked])
    each = [Loss(metric, estimate, answer) for (*_, metric, estimate), answer in zip(found, judged, strict=True)]
    losses: Losses = {players: {} for players in subject.players}
    for (label, players, *_), ecus, wins in zip(found[::2], each[::2], each[1::2], strict=True):
        losses[players][barred_from(arms[label].strategies) or ""] = (ecus, wins)
    return losses


def _card(losses: dict[str, tuple[Loss, Loss]]) -> Iterator[Finding]:
    groups: dict[tuple[str, str], list[str]] = {
        ("Worth using, by the écus lost without it:", CLEAR): [],
        ("Better left alone, by the écus gained without it:", CLEAR): [],
        ("Worth less than {}:", NONE): [],
        ("No clear worth yet, and at most this many écus:", UNSURE): [],
    }
    good, bad, small, unsure = groups.values()
    for name, (ecus, wins) in sorted(losses.items(), key=lambda item: -item[1][0].estimate.value):
        value = number(ecus.metric, abs(ecus.estimate.value), places(ecus.metric, ecus.estimate))
        if ecus.answer.clear or wins.answer.clear:
            proof = ecus if ecus.answer.clear else wins
            (good if proof.estimate.value > 0 else bad).append(
                f"{_name(name)} {value if proof is ecus else '(in wins)'}"
            )
        elif ecus.answer.verdict is Verdict.WITHIN:
            small.append(_name(name))
        else:
            unsure.append(f"{_name(name)} {number(ecus.metric, ecus.answer.bound, 1)}")
    for (headline, tag), names in groups.items():
        if names:
            yield Finding(headline.format(at_most(ecus.metric)), f"{', '.join(names)}.", tag)


def _reason(losses: Losses, player: str) -> Iterator[Block]:
    """The board that players leave alone is the question that counting uses can't settle."""
    own = {players: each["reason"][0] for players, each in losses.items() if "reason" in each}
    if not own:
        return
    verdicts: dict[str, list[int]] = {}
    for players, loss in own.items():
        clear = "worth playing" if loss.estimate.value > 0 else "better left alone"
        words = {
            Verdict.BEYOND: clear,
            Verdict.WITHIN: f"worth less than {at_most(loss.metric)}",
            Verdict.OPEN: "of no clear worth yet",
        }
        verdicts.setdefault(words[loss.answer.verdict], []).append(players)
    headline = ", and ".join(f"{verdict} at {listed(counts)} players" for verdict, counts in verdicts.items())
    detail = listed(f"{change_text(loss.metric, loss.estimate)} at {n}" for n, loss in own.items())
    yield Findings(
        [Finding(f"To {player}, Reason is {headline}.", f"The loss of a seat that stays away: {detail} players.")]
    )


def _chart(losses: Losses, order: Sequence[str], side: int, title: str) -> Figure:
    rows = {
        players: [
            Dot(_name(name), drawn(loss.metric, loss.estimate), loss.answer.clear)
            for name in order
            for loss in own.get(name, ())[side : side + 1]
        ]
        for players, own in losses.items()
    }
    reach = limits((dot.estimate for own in rows.values() for dot in own), 0)
    axis = ("écus behind the rivals", "points below the fair share")[side]
    panels = [dots(at(players), own, reach, axis, 0, bars=True) for players, own in rows.items() if own]
    return Figure(("ecus-lost", "wins-lost")[side], f"{title} by the barred seat. A filled dot is a clear one.", panels)


def _cell(loss: Loss) -> Cell:
    cell = difference_cell(loss.metric, loss.estimate)
    return Cell(cell.text, cell.below, loss.answer.clear)


def _name(barred: str) -> str:
    return barred.title() if barred in ERAS else barred
