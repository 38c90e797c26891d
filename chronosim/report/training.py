"""What `train` has to say: whether the network gained, its learning curve, its habits, and games to watch."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import chronosim
from chronosim.bots import shipped_model
from chronosim.metrics import change_text, value_text
from chronosim.report.escape import one_line
from chronosim.report.figures.charts import Line, limits, lines
from chronosim.report.page import Alert, Attachment, Block, Cell, Code, Figure, Note, Page, Section, Table, Text
from chronosim.report.render import write_page
from chronosim.report.replay.page import replay_page
from chronosim.report.replay.replay import replay_of
from chronosim.report.wording import at, counted, listed, stand_ins
from chronosim.rules import describe_differences, published
from chronosim.stats import Estimate
from chronosim.studies import shell_line
from chronosim.training import WINS, YARDSTICK, Habit, Match, Request, Training

MOST_HABITS = 5


def point(request: Request, games: int, edge: Estimate) -> str:
    return f"after {counted(games, 'game')}, its edge over {_rival(request)} at effort 1 is {change_text(WINS, edge)}"


def terminal(training: Training, out: Path) -> str:
    habits = [f"  {_habit_sentence(habit)}" for habit in _clear_habits(training.match)[:MOST_HABITS]]
    differences = [f"What it does differently from {_rival(training.request)}, per game:", *habits] if habits else []
    texts = [*_result(training), *_by_count(training.match), *differences, _maps(training.request)]
    return "\n".join([*(text[:2] + one_line(text[2:]) for text in texts if text), _verdict(training, out)])


def write_report(training: Training, out: Path, folder: Path) -> None:
    sections = [
        Section("answer", "The answer", list(_answer(training, out))),
        Section("habits", "What it does differently", list(_habits(training))),
        Section("games", "Games to watch", list(_games(training)) or [Text("It won no game outright.")]),
        Section("method", "What was played", list(_method(training.request))),
    ]
    subtitle = f"Learned from {counted(training.request.options.games, 'game')}. Brackets hold 95% intervals."
    write_page(Page(f"Training: {out.name}", subtitle, sections), folder)


def _rival(request: Request) -> str:
    return request.options.against or ("the network before" if request.start else YARDSTICK)


def _maps(request: Request) -> str:
    return "" if request.options.any_rules else stand_ins(arm.rules.map for arm in request.study.arms)


def _result(training: Training) -> Iterator[str]:
    match, request = training.match, training.request
    yield (
        f"Alone against {_rival(request)}, at effort {request.options.effort}, the new network won "
        f"{value_text(WINS, match.share())} of {counted(match.games, 'game')} on fresh deals. "
        f"Its edge over a fair share is {change_text(WINS, match.edge())}."
    )
    if training.before:
        yield (
            f"The network before won {value_text(WINS, training.before.share())} on the same deals, "
            f"so training made a difference of {change_text(WINS, training.gain.estimate)}."
        )


def _by_count(match: Match) -> Iterator[str]:
    counts = sorted(set(match.players.tolist()))
    for players in counts if len(counts) > 1 else ():
        yield f"  {at(players)}: {value_text(WINS, match.at(players).share())}, where {1 / players:.0%} is fair."


def _verdict(training: Training, out: Path) -> str:
    if training.is_accepted:
        return f"It is accepted. To play it: {shell_line(['--strategy', f'master:model={out}'])}"
    cause = "it is clearly worse" if training.gain.clear else "the match shows no clear gain"
    return f"No network is accepted, because {cause}, so {out} was not written. More --games may help."


def _answer(training: Training, out: Path) -> Iterator[Block]:
    request, curve = training.request, training.curve
    yield from map(Text, [*_result(training), *_by_count(training.match)])
    yield (Text if training.is_accepted else Alert)(_verdict(training, Path(out.name)))
    edges = [edge.scaled(100) for edge in curve.values()]
    line = Line(f"against {_rival(request)}", edges)
    panel = lines("Points above its fair share", list(curve), [line], limits(edges, 0), "games", 0)
    caption = "The learning curve, at effort 1. Its matches share their deals, so the points err together."
    yield Figure("curve", caption, [panel])


def _clear_habits(match: Match) -> list[Habit]:
    """Those that stand out most come first. That the winner has more écus is no habit."""
    clear = [habit for habit in match.habits() if habit.difference.clear and habit.metric.name != "ecus"]
    return sorted(
        clear, key=lambda each: -abs(each.own.value - each.rivals.value) / (each.own.value + each.rivals.value + 1)
    )


def _habit_sentence(habit: Habit) -> str:
    return f"{habit.metric.title}: {habit.own.value:.2f} against {habit.rivals.value:.2f}"


def _habits(training: Training) -> Iterator[Block]:
    clear = _clear_habits(training.match)
    habits = [*clear, *(habit for habit in training.match.habits() if habit not in clear)]
    rows: list[list[str | Cell]] = [
        [
            habit.metric.title,
            *(Cell(value_text(habit.metric, value)) for value in (habit.own, habit.rivals)),
            Cell(change_text(habit.metric, habit.difference.estimate), strong=habit.difference.clear),
        ]
        for habit in habits
    ]
    caption = "Per player and game, in the last match. A bold difference is clear, allowing for the number of rows."
    yield Table(caption, ["", "The new network", _rival(training.request), "Difference"], rows)


def _games(training: Training) -> Iterator[Block]:
    for number, (lead, seat, record) in enumerate(training.match.best_wins, 1):
        names = dict.fromkeys(range(record.players), _rival(training.request)) | {seat: "the new network"}
        title = f"Its largest wins, number {number}"
        page = replay_page(replay_of(replace(record, strategies=names), title))
        yield Attachment(f"game-{number}.html", title, f"by {counted(lead, 'écu')}, from seat {seat}.", page)


def _method(request: Request) -> Iterator[Block]:
    study, options, start = request
    if options.any_rules:
        yield Text("Every game had its own random rules, map and player count.")
    else:
        changes = "; ".join(describe_differences(published(), study.rules))
        variants = f", in {len(study.arms)} variants" if len(study.arms) > 1 else ""
        rules = f"the published rules, but {changes}" if changes else "the published rules"
        yield Text(f"The games had {listed(study.players)} players, under {rules}{variants}. {_maps(request)}")
    yield Text(
        "In a match, the new network plays every seat of each deal in turn. Only the last match decides whether it is "
        "accepted, and no earlier game had its deals. What training doesn't find may still exist: it tries one kind of "
        "player for a limited time."
    )
    flags = ["--any-rules"] if options.any_rules else ["--players", ",".join(map(str, study.players))]
    flags += ["--against", options.against] if options.against else []
    flags += ["--effort", str(options.effort)]
    if start is None:
        flags.append("--from-nothing")
    elif start.content != shipped_model().content:
        flags += ["--model", "START.model"]
        yield Text("It started from a model of your own, which the command below calls START.model.")
    yield Text("To repeat it:")
    numbers = ["--games", str(options.games), "--seed", str(study.seed)]
    yield Code(shell_line(["chronosim", "train", *study.arguments, *flags, *numbers]))
    yield Note(f"chronosim {chronosim.__version__}.")
