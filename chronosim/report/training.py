"""What `train` has to say: whether the network gained, its learning curve, its habits, and games to watch."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from chronosim.metrics import change_texts, value_texts
from chronosim.report.figures.charts import Line, lines
from chronosim.report.page import Alert, Attachment, Block, Cell, Figure, Page, Table, Text
from chronosim.report.render import summary, write_page
from chronosim.report.replay.page import replay_page
from chronosim.report.replay.replay import Replay
from chronosim.report.wording import counted, listed, stand_ins
from chronosim.rules import describe_differences, published
from chronosim.stats import Estimate
from chronosim.training import WINS, Course, Training


def write_training(course: Course, training: Training, name: str, folder: Path) -> str:
    """Write the report on the model of this name, and return its first page for the terminal."""
    rival = course.rival if isinstance(course.rival, str) else "the network before"
    page = Page(f"Training: {name}", _learned_from(course), list(_answer(training, rival, course.effort)))
    page.add("habits", "What it does differently", [_habits(training, rival)])
    page.add("games", "Games to watch", list(_games(training, rival)) or [Text("It won no game outright.")])
    write_page(page, folder)
    return summary(page, folder)


def _learned_from(course: Course) -> str:
    study, learned = course.study, f"It learned from {counted(course.games, 'game')}"
    if course.any_rules:
        return f"{learned}, with random rules, maps and player counts."
    rules = "; ".join(describe_differences(published(), study.rules)) or "the published rules"
    return f"{learned} of {listed(study.players, 'or')} players, with {rules} as the baseline. {stand_ins(study.arms)}"


def _answer(training: Training, rival: str, effort: int) -> Iterator[Block]:
    match = training.match
    yield Text(
        f"Alone against {rival}, at effort {effort}, the new network won {_share(match.share())} of "
        f"{counted(match.games, 'game')} on fresh deals. Its edge over a fair share is "
        f"{_change(match.edge())}. Brackets hold 95% intervals."
    )
    if training.before:
        yield Text(
            f"The network before won {_share(training.before.share())} on the same deals, "
            f"so training made a difference of {_change(training.gain.estimate)}."
        )
    cause = "it is clearly worse" if training.gain.clear else "the match shows no clear gain"
    refusal = Alert(f"No network is accepted, because {cause}, so no model was written. More --games may help.")
    yield Text("It is accepted.") if training.is_accepted else refusal
    panel = lines("Wins above its fair share", [Line(f"against {rival}", training.curve)], "games", share=True)
    yield Figure("curve", "The learning curve, at effort 1. Its points share deals, so they err together.", [panel])


def _share(wins: Estimate) -> str:
    return "{} ({})".format(*value_texts(WINS, wins))


def _change(wins: Estimate) -> str:
    return "{} percentage points ({})".format(*change_texts(WINS, wins))


def _habits(training: Training, rival: str) -> Table:
    rows: list[list[str | Cell]] = [
        [
            metric.title,
            *(Cell(*value_texts(metric, value)) for value in values),
            Cell(*change_texts(metric, difference.estimate), strong=difference.clear),
        ]
        for metric, *values, difference in sorted(training.match.habits(), key=lambda habit: not habit[-1].clear)
    ]
    caption = "Per player and game, in the last match. A bold difference is clear, allowing for the number of rows."
    return Table(caption, ["", "the new network", rival, "difference"], rows)


def _games(training: Training, rival: str) -> Iterator[Block]:
    for number, (lead, seat, record) in enumerate(training.match.best_wins, 1):
        names = dict.fromkeys(range(record.players), rival) | {seat: "the new network"}
        title = f"Its largest wins, number {number}"
        page = replay_page(Replay(replace(record, strategies=names), title))
        yield Attachment(f"game-{number}.html", title, f"by {counted(lead, 'écu')}, from seat {seat}.", page)
