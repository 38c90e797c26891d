"""First pages about games that people played: on their own, and beside the computer's."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from textwrap import dedent

from chronosim.metrics import Habit, amount, places, span
from chronosim.report.figures.charts import Dot, dots
from chronosim.report.page import (
    FOLDER,
    Attachment,
    Block,
    Cell,
    Code,
    Figure,
    Heading,
    Page,
    Paragraph,
    Section,
    Sentence,
    Table,
    Text,
)
from chronosim.report.sections.about import file_name
from chronosim.report.speaker import Speaker, figure, figures
from chronosim.report.wording import capital, counted, listed, stand_ins
from chronosim.runs import Run
from chronosim.stats import FEWEST_DEALS
from chronosim.studies import study_toml

MOST_TOLD = 4  # differences on the first page
MOST_DRAWN = 8
POINT = "A cost in points is in percentage points of the chance of winning."
MOST_PEOPLE = 12
SIMULATION, SIMULATED_GAMES = "simulation", 200
Mistakes = Mapping[str, Sequence[Sequence[str]]]  # by person, the lines that tell each of their costliest


def add_playtests(page: Page, run: Run) -> None:
    """Who won, and no verdict on the game: for that a table never yields enough games."""
    games, results = run.manifest.records, run.results.collect()
    rows: list[list[str | Cell]] = []
    for (name,), own in sorted(
        results.group_by("strategy", maintain_order=True), key=lambda each: -each[1]["win"].sum()
    ):
        fair, ecus = (1 / own["players"]).sum(), own["ecus"].sum() / own.height
        rows.append([str(name), *map(Cell, (str(own.height), f"{own['win'].sum():.3g}", f"{fair:.1f}", f"{ecus:.0f}"))])
    table = Table("", ["Who", "Games", "Wins", "Fair share", "Écus"], rows)
    counts = Counter(game.record.players for game in games)
    played = listed(f"{number} at {players} players" for players, number in sorted(counts.items()))
    at = f": {played}" if len(counts) > 1 else f" at {min(counts)} players"
    answer = f"People played {counted(len(games), 'game')}{at}."
    sure = (
        "Wins swing widely by luck. It takes hundreds of games to judge a seat or a rule, and dozens to say who plays "
        "best. How people play shows sooner. To have the computer play the same rules:"
    )
    plugins = [word for each in run.study.plugins for word in ("--plugin", file_name(each.path))]
    play = ["run", f"{FOLDER}/report/{SIMULATION}.toml", *plugins, "--out", f"{FOLDER}/{SIMULATION}"]
    compare = Sentence("Then see where people play differently:", command=["compare", FOLDER, play[-1]])
    page.subtitle = stand_ins([run.study.rules.map])
    page.first += [
        Paragraph("", [Sentence(answer, "#people")]),
        Table("", table.head, rows[:MOST_PEOPLE]),
        Paragraph("How sure this is", [Sentence(sure, command=play), compare]),
    ]
    study = replace(run.study, name=SIMULATION, games=SIMULATED_GAMES, settings=(), plugins=(), metrics=())
    attached = Attachment(
        f"{SIMULATION}.toml", f"{SIMULATION}.toml", "is a study of the same rules.", study_toml(study)
    )
    files: list[list[str | Cell]] = [
        [str(number), game.file, ", ".join(game.seats)] for number, game in enumerate(games)
    ]
    note = Text("To watch or review one, give its number: chronosim review DIR NUMBER")
    page.sections += [
        Section("people", "The games", [table, Table("", ["Number", "Record", "Seats"], files), note, attached])
    ]


def add_habits(page: Page, habits: Sequence[Habit], mistakes: Mistakes, speaker: Speaker) -> None:
    games = max(habit.answer.estimate.deals for habit in habits)
    clear = [habit for habit in habits if habit.answer.clear]
    hints = [habit for habit in habits if habit.is_hint and habit not in clear][: max(0, MOST_TOLD - len(clear))]
    if clear:
        answer = f"People play clearly differently from the computer in {counted(len(clear), 'way')}."
    elif games < FEWEST_DEALS:
        answer = f"With only {counted(games, 'game')}, no difference between people and the computer is sure."
    else:
        answer = f"These {games} games show no clear difference between people and the computer."
    page.first += [Paragraph("", [Sentence(answer, "#habits")]), *_chart(habits)]
    for heading, own in (("What clearly differs", clear[:MOST_TOLD]), ("What may differ, or may be chance", hints)):
        if own:
            page.first.append(Paragraph(heading, [_difference(each, speaker) for each in own]))
    page.first.append(Paragraph("How sure this is", [Sentence(_how_sure(habits, games), "#habits")]))
    if mistakes:
        pointer = Sentence(f"The report lists the turns that cost each person most. {POINT}", "#mistakes")
        page.first.append(Paragraph("Mistakes", [pointer]))
        page.sections.append(Section("mistakes", "Each person's costliest mistakes", list(_mistakes(mistakes))))
    page.sections.append(Section("habits", "People and the computer", [_table(habits)]))


def _difference(habit: Habit, speaker: Speaker) -> Sentence:
    computer, people = figures(habit.metric, habit.computer, habit.people)
    name = speaker.phrase("name", habit.metric)
    return Sentence(f"{name}: {people} for people, and {computer} for the computer.", "#habits")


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


def _chart(habits: Sequence[Habit]) -> Iterator[Figure]:
    """Each difference as a percentage of the computer's value, so that unlike things share one axis."""
    shown = [habit for habit in habits if habit.computer > habit.metric.noticeable / 2][:MOST_DRAWN]
    rows = [Dot("People", each.title, gap.estimate.scaled(1 / usual), gap.clear, 0) for each, _, usual, gap in shown]
    if rows and math.isfinite(rows[0].estimate.high):
        caption = "The dashed line is the computer. Bars are margins of error."
        yield Figure("answer", caption, dots(rows, "more than the computer", share=True))


def _table(habits: Sequence[Habit]) -> Table:
    rows: list[list[str | Cell]] = []
    for metric, people, computer, answer in habits:
        decimals = places(metric, answer.estimate)
        values = (Cell(amount(metric, value, decimals)) for value in (people, computer))
        rows.append([capital(metric.label), *values, Cell(span(metric, answer.estimate, True), "", answer.clear)])
    caption = "The strongest difference comes first, and bold marks a clear one. Only people's seats count as people."
    return Table(caption, ["What", "People", "Computer", "The difference lies from"], rows)


def _mistakes(mistakes: Mistakes) -> Iterator[Block]:
    yield Text(
        "A mistake is a turn that left a lower chance of winning than the best that the computer finds with the same "
        f"cards. {POINT} The computer can be wrong too."
    )
    for name, own in mistakes.items():
        yield Heading(name)
        yield from (Code(dedent("\n".join(lines))) for lines in own)
        if not own:
            yield Text("No mistake was found.")
