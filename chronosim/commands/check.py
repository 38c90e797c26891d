"""`check`: guard a study's targets, and its metrics against a baseline."""

import os
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from chronosim.commands.playing import Where, playing_games
from chronosim.gate import SUFFIX, Baseline, Check, Gate, players_of, read_baseline, write_baseline
from chronosim.inputs import InputError, decode, located
from chronosim.outputs import check_file, write_files
from chronosim.report import check_output as report
from chronosim.report import few, listed, one_line
from chronosim.stats import Verdict
from chronosim.studies import Study, read_study_file, shell_line

# How each file that check writes begins. It replaces no other file.
OWN_BASELINE = r'(<{7}.*\s*)?\{\s*"format": \d+,\s*(<{7}.*\s*)?"chronosim":'
OWN_JUNIT = r'<\?xml.*\s*<testsuites.*\s*<testsuite [^>]*name="chronosim check '
OWN_SUMMARY = rf"### {report.TITLE} "


class CheckCommand:
    """A study with its baseline's file.

    `narrowed` says that --players chose the player counts. `played_by` gives the study with other strategies,
    since a study that names none keeps those of its baseline.
    """

    def __init__(
        self, study: Study, baseline: Path | None, narrowed: bool, played_by: Callable[[Sequence[str]], Study]
    ) -> None:
        if study.path is None:
            raise InputError("check needs a STUDY, as in: chronosim check ci")
        self._file = read_study_file(study.path)
        self._path = baseline or study.path.with_name(study.path.stem + SUFFIX)
        self._words = [*study.arguments, *(["--baseline", str(baseline)] if baseline else [])]
        self._old: Baseline = {}
        with suppress(InputError):  # a check says what is wrong with it if it needs one, and an update mends it
            self._old = read_baseline(self._path)
        if self._old and not study.names_players:
            with located(self._path):
                study = played_by(players_of(self._old))
        self._study = study
        self._gate = Gate(study, narrowed, scale=study.games / self._file.games)

    def dry_run(self) -> str:
        return report.plan(self._check())

    def run(
        self, where: Where, *, strict: bool, junit: Path | None, summary: Path | None, brief: bool
    ) -> tuple[Verdict, str]:
        """The verdict, and the text for the terminal."""
        check, taken = self._check(strict), [self._path, Path(str(self._study.path))]
        # GitHub gives each step a file to add to, which may already hold the step's own notes.
        adding = summary is not None and str(summary) == os.environ.get("GITHUB_STEP_SUMMARY")
        for file, beginning in ((junit, OWN_JUNIT), (summary, "" if adding else OWN_SUMMARY)):
            if file:
                _check_replaceable(file, beginning, taken)
                taken.append(file)
        most = sum(stage.games * len(stage.samples) for stage in check.stages)
        with playing_games(self._study, where, "checking, at most", most) as play:
            check.carry_out(play)
        notes = decode(summary.read_bytes()) if adding and summary and summary.is_file() else ""
        texts = {junit: report.junit(check), summary: notes + report.summary(check, self._command)}
        write_files({file: text for file, text in texts.items() if file})
        return check.verdict, report.terminal(check, self._command, brief)

    def update(self, where: Where, dry_run: bool) -> str:
        """Play a new baseline and write it."""
        gate = self._gate
        if not gate.needs_baseline:
            return "The study guards no metric, so it needs no baseline."
        gate.baseline_quotas()  # which refuses too few games
        players = listed(dict.fromkeys(name for each in gate.tables for name in each.table.strategies))
        games = f"{gate.baseline_games:,} games of {players}"
        if dry_run:
            return f"Would play {games}, and write {self._path}."
        _check_replaceable(self._path, "" if self._old or self._path.name.endswith(SUFFIX) else OWN_BASELINE)
        with playing_games(self._study, where, "baseline", gate.baseline_games) as play:
            new = gate.record(play)
        kept = {place: record for place, record in self._old.items() if place not in new}
        write_baseline(new | kept, self._study.seed, self._path)
        text = f"Wrote {self._path}, from {games}. Commit it beside the study."
        if places := [f"{one_line(label)} at {players} players" for label, players in kept]:
            text += f"\nIt keeps the old figures of {few(places)}. To drop them, delete the file before an update."
        return text

    def _check(self, strict: bool = False) -> Check:
        try:
            baseline = self._old or read_baseline(self._path) if self._gate.needs_baseline else {}
            return Check(self._gate, baseline, strict)
        except InputError as error:
            # A baseline that held the change being tried with --set would hide that change.
            mend = self._command(update=True, sets=False)
            raise InputError(f"the baseline {self._path} {error}. To write a new one:\n  {mend}") from None

    def _command(self, *, games: int = 0, update: bool = False, sets: bool = True) -> str:
        """The command as it was typed, without the flags that only narrow a check."""
        study, (source, *typed) = self._study, self._words
        flags = [pair for pair in zip(typed[::2], typed[1::2], strict=True) if sets or pair[0] != "--set"]
        counts = {*study.players, *self._file.players} if update else set(study.players)
        if counts != set(self._file.players):
            flags.append(("--players", ",".join(map(str, sorted(counts)))))
        if games or study.games > self._file.games:
            flags.append(("--games", str(max(games, study.games, self._file.games if update else 0))))
        words = ["chronosim", "check", source, *(word for pair in flags for word in pair)]
        return shell_line([*words, "--update"] if update else words)


def _check_replaceable(path: Path, beginning: str, taken: Sequence[Path] = ()) -> None:
    """Refuse, before any game, a file that can't be written, or whose text is not what check wrote."""
    check_file(path, taken)
    text = path.read_bytes().decode(errors="replace").strip() if path.is_file() and beginning else ""
    if text and not re.match(beginning, text):
        raise InputError(f"{path} holds something that check did not write, and would be lost. Give another path.")
