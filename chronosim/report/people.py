"""First pages about games that people played: on their own, and beside the computer's."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import polars as pl

from chronosim.metrics import Habit, amount, change_texts, places
from chronosim.report.page import (
    FOLDER,
    Attachment,
    Block,
    Cell,
    Code,
    Heading,
    Page,
    Paragraph,
    Sentence,
    Table,
    Text,
)
from chronosim.report.sections.about import file_name
from chronosim.report.speaker import figure, figures
from chronosim.report.wording import capital, counted, listed, stand_ins
from chronosim.runs import Run
from chronosim.stats import FEWEST_DEALS
from chronosim.studies import study_toml

MOST_TOLD = 4  # differences of each kind on the first page
SIMULATION, SIMULATED_GAMES = "simulation", 200
Mistakes = Mapping[str, Sequence[str]]  # by person, their costliest in words


def add_playtests(page: Page, run: Run) -> None:
    """Who won, and no verdict on the game: for that a table never yields enough games."""
    games, fair_share = run.manifest.records, (1 / pl.col("players")).sum()
    people = run.results.group_by("strategy").agg(pl.len(), pl.sum("win"), fair_share, pl.mean("ecus"))
    ranked = people.sort(-pl.col("win"), "strategy").collect().rows()
    rows = [[name, *(Cell(f"{round(each, 1):g}") for each in own)] for name, *own in ranked]
    answer = f"People played {counted(len(games), 'game')} at {listed(run.study.players)} players."
    sure = (
        "Wins swing widely by luck. It takes hundreds of games to judge a seat or a rule, and dozens to say who plays "
        "best. How people play shows sooner. To have the computer play the same rules:"
    )
    plugins = [word for each in run.study.plugins for word in ("--plugin", file_name(each.path))]
    play = ["run", f"{FOLDER}/report/{SIMULATION}.toml", *plugins, "--out", f"{FOLDER}/{SIMULATION}"]
    compare = Sentence("Then see where people play differently:", command=["compare", FOLDER, play[-1]])
    page.subtitle = stand_ins(run.study.arms)
    page.first += [
        Paragraph("", [Sentence(answer, "#people")]),
        Table("", ["Who", "Games", "Wins", "Fair share", "Écus"], rows),
        Paragraph("How sure this is", [Sentence(sure, command=play), compare]),
    ]
    study = replace(run.study, name=SIMULATION, games=SIMULATED_GAMES, settings=(), plugins=(), metrics=())
    file = f"{SIMULATION}.toml"
    files = [[str(number), game.file, ", ".join(game.seats)] for number, game in enumerate(games)]
    blocks: list[Block] = [
        Table("To review one, give its number: chronosim review DIR NUMBER", ["Number", "Record", "Seats"], files),
        Attachment(file, file, "is a study of the same rules.", study_toml(study)),
    ]
    page.add("people", "The games", blocks)


def add_habits(page: Page, habits: Sequence[Habit]) -> None:
    games = max(habit.answer.estimate.deals for habit in habits)
    clear = [habit for habit in habits if habit.answer.clear]
    # These would pass for differences if each were the only thing looked at.
    hints = [each for each in habits if not (each.answer.clear or each.answer.estimate.holds_zero())]
    if clear:
        answer = f"People play clearly differently from the computer in {counted(len(clear), 'way')}."
    elif games < FEWEST_DEALS:
        answer = f"With only {counted(games, 'game')}, no difference between people and the computer is sure."
    else:
        answer = f"These {games} games show no clear difference between people and the computer."
    page.first.append(Paragraph("", [Sentence(answer, "#habits")]))
    for heading, own in (("What clearly differs", clear), ("What may differ, or may be chance", hints)):
        if own:
            page.first.append(Paragraph(heading, [_difference(each) for each in own[:MOST_TOLD]]))
    page.first.append(Paragraph("How sure this is", [Sentence(_how_sure(habits, games), "#habits")]))
    page.add("habits", "People and the computer", [_table(habits)])


def _difference(habit: Habit) -> Sentence:
    computer, people = figures(habit.metric, habit.computer, habit.people)
    return Sentence(f"{capital(habit.metric.label)}: {people} for people, and {computer} for the computer.", "#habits")


def _how_sure(habits: Sequence[Habit], games: int) -> str:
    ecus = next(habit for habit in habits if habit.metric.name == "ecus")
    low, high = ecus.answer.claimed
    if games < FEWEST_DEALS:
        text = f"It takes at least {FEWEST_DEALS} games to be sure of anything, and then only of large differences."
    elif math.isfinite(high):
        least = figure(ecus.metric, (high - low) / 2)
        text = f"So few games show only large differences: in final écus, one of {least} or more."
    else:
        text = "The computer has played too few games to compare with."
    return f"{text} Playtests can't judge seats or win rates, and they tell only of the people who played."


def _table(habits: Sequence[Habit]) -> Table:
    rows: list[list[str | Cell]] = []
    for metric, people, computer, answer in habits:
        decimals = places(metric, answer.estimate)
        values = (Cell(amount(metric, value, decimals)) for value in (people, computer))
        _, interval = change_texts(metric, answer.estimate)
        rows.append([capital(metric.label), *values, Cell(interval, strong=answer.clear)])
    caption = "The strongest difference comes first, and bold marks a clear one. Only people's seats count as people."
    return Table(caption, ["What", "People", "Computer", "The difference lies from"], rows)


def mistake_blocks(mistakes: Mistakes) -> list[Block]:
    method = (
        "A mistake is a turn that left a lower chance of winning than the best that the computer finds with the same "
        "cards. Its points are percentage points of the chance of winning. The computer can be wrong too."
    )
    blocks: list[Block] = [Text(method)] if mistakes else []
    for name, own in mistakes.items():
        blocks += [Heading(name), Code("\n".join(own) or "No mistake was found.")]
    return blocks
