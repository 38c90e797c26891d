"""Report how one finished run differs from another."""

from collections.abc import Sequence
from dataclasses import replace
from heapq import nlargest
from pathlib import Path

from chronosim.commands.replay import read_plugins, with_live_house_rules
from chronosim.engine import HouseRuleFailed, play_back
from chronosim.inputs import InputError, Plugin
from chronosim.metrics import TwoRuns, with_metrics
from chronosim.outputs import check_folder
from chronosim.play import mistake_text, mistakes_in
from chronosim.report import Mistakes, listed, would_lose_work, write_comparison
from chronosim.runs import Run, progress_bar, resume_command

MOST_MISTAKES = 3  # for each person


def compare_runs(first: Path, second: Path, out: Path | None, plugins: Sequence[str]) -> str:
    """Write the report of the second run minus the first, by default inside the second, and return its summary."""
    runs = (Run(first), Run(second))
    for run in runs:
        if not run.finished:
            raise InputError(f"{run.folder} is unfinished. Finish it with:\n  {resume_command(run.folder)}")
    if set(runs[0].study.players).isdisjoint(runs[1].study.players):
        counts = "; ".join(f"{run.folder} has {listed(run.study.players)}" for run in runs)
        raise InputError(f"the runs have no player count in common: {counts}")
    found = read_plugins(plugins)
    asked = with_metrics(replace(runs[1].study, plugins=tuple(found), metrics=(), headline=())).metrics
    folder = out or second / f"compared-with-{first.resolve().name}"
    if folder.resolve() in [run.folder.resolve() / "report" for run in runs]:
        raise InputError(f"--out {folder} is for that run's own report; give another folder")
    if would_lose_work(runs, folder):
        raise InputError(
            f"{folder} holds pages that are not from a comparison of these two runs, or that have been edited. "
            "Move it, or give another --out."
        )
    check_folder(folder)
    both = TwoRuns(runs, asked)
    if len(both.imported) != 1:
        return write_comparison(both, folder, {})
    try:
        mistakes, note = _costliest_mistakes(runs[both.imported[0]], found), ""
    except (InputError, HouseRuleFailed) as error:
        mistakes, note = {}, f"Nobody's mistakes were looked for, since the games can't be played on: {error}\n\n"
    return note + write_comparison(both, folder, mistakes)


def _costliest_mistakes(run: Run, plugins: Sequence[Plugin]) -> Mistakes:
    games = run.manifest.records
    found: dict[str, list[tuple[float, str]]] = {name: [] for game in games for name in game.people.values()}
    with progress_bar("reviewing", len(games)) as bar:
        for number, game in enumerate(games):
            for mistake in mistakes_in(play_back(with_live_house_rules(game.record, plugins)), game.people):
                text = mistake_text(mistake, f"game {number} ({game.file})")
                found[game.people[mistake.seat]].append((mistake.cost, text))
            bar.update(1)
    return {name: [text for _, text in nlargest(MOST_MISTAKES, found[name])] for name in sorted(found)}
