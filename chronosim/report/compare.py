"""The report of one finished run against another."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from chronosim.metrics import Digest, Games, Measures
from chronosim.report.answer.page import Answer
from chronosim.report.changes import whole
from chronosim.report.layout import answer_sections, other_sections
from chronosim.report.page import Alert, Block, Heading, Page, Table, Text
from chronosim.report.render import write_page
from chronosim.report.sections.about import file_name, played
from chronosim.report.subject import Subject
from chronosim.report.summary import summary
from chronosim.report.wording import counted, few, listed, quoted, stand_ins
from chronosim.rules import describe_differences, differences
from chronosim.runs import Run, build_differences
from chronosim.stats import DealSums, Pairing
from chronosim.studies import Arm, Setting, Study, Variant

MOST_NAMED = 5
MOST_SAID = 12  # differences under the title


def write_comparison(runs: tuple[Run, Run], folder: Path) -> str:
    """Write the report of the second run minus the first, and return its summary."""
    names = [run._folder.resolve().name for run in runs]
    if names[0].casefold() == names[1].casefold():
        names = ["A", "B"]
    players = sorted(set(runs[0]._study.players) & set(runs[1]._study.players))
    matches = _matches(runs)
    pairs = [_rename(match, names, alone=len(matches) == 1) for match in matches]
    arms = [arm for pair in pairs for arm in pair]
    study = _questions(runs)
    digest = Digest(arms, players, {}, described=arms, study=study)
    labels = [
        {match[side].label: pair[side].label for match, pair in zip(matches, pairs, strict=True)} for side in (0, 1)
    ]
    shared = _read(runs, labels, pairs, digest)
    same_program = not list(_other_code(runs))
    measures = Measures(digest, same_program, max((run._looks for run in runs), key=len))
    changes = [
        replace(whole(*pair, count), rules=tuple(differences(pair[0].rules, pair[1].rules)))
        for count in players
        for pair in pairs
    ]
    subject = Subject(measures, changes, comparing=True)

    pairing = f"paired on the {shared:,} deals that they share" if shared else "unpaired, since their seeds differ"
    maps = stand_ins(arm.rules.map for arm in arms)
    subtitle = f"{counted(digest.games.total(), 'game')} at {listed(players)} players, {pairing}. {maps}".strip()
    found = list(_differences(runs, matches))
    said = "; ".join(
        found[:MOST_SAID]
    ) + "; and more, under \N{LEFT DOUBLE QUOTATION MARK}What was played\N{RIGHT DOUBLE QUOTATION MARK}" * (
        len(found) > MOST_SAID
    )
    opening: list[Block] = [Text(f"What differs in the second run: {said or 'nothing that the runs record'}.")]
    opening += map(Alert, _left_out(runs, names, labels, players))
    blocks: list[Block] = [Table("", ["What differs"], [[each] for each in found])] if len(found) > MOST_SAID else []
    for name, run in zip(names, runs, strict=True):
        blocks += [Heading(name), *played(run)]
    title = f"Khronos: {quoted(names[1])} against {quoted(names[0])}"
    page = Page(title, subtitle, answer_sections(Answer(subject), opening) + other_sections(subject, runs[0], blocks))
    write_page(page, folder)
    return summary(page, folder)


def foreign_file(folder: Path) -> str | None:
    """A file that a comparison would replace in this folder, unless the folder holds a comparison already."""
    with suppress(OSError):
        if re.match("# Khronos: .* against ", (folder / "report.md").read_text(encoding="utf-8", errors="replace")):
            return None
    names = ("index.html", "report.md", "metrics.csv", "effects.csv", "figures", "game-*.html")
    return next((path.name for name in names for path in folder.glob(name)), None)


def _questions(runs: tuple[Run, Run]) -> Study:
    """The second run's own metrics and headline, or else the first's: both runs' games are counted in one way."""
    first, second = (run._study for run in runs)
    return replace(second if second.metrics or second.headline else first, targets=())


def _matches(runs: tuple[Run, Run]) -> list[tuple[Arm, Arm]]:
    """The arms of one name in both runs; if there are none, their first baselines."""
    first, second = ({arm.label: arm for arm in run._study.arms} for run in runs)
    found = [(arm, second[label]) for label, arm in first.items() if label in second]
    return found or [(runs[0]._study.arms[0], runs[1]._study.arms[0])]


def _rename(match: tuple[Arm, Arm], names: list[str], alone: bool) -> tuple[Arm, Arm]:
    """Make each run a variant, and what they have in common a setting."""
    labels = [name if alone else f"{name}: {arm.label}" for name, arm in zip(names, match, strict=True)]
    setting = Setting("" if alone else match[0].label, None, match[0].strategies)
    first, second = (
        replace(arm, label=label, variant=Variant(name, {}, arm.rules), setting=setting, baseline=labels[0])
        for arm, name, label in zip(match, names, labels, strict=True)
    )
    return first, second


def _read(runs: tuple[Run, Run], labels: list[dict[str, str]], pairs: list[tuple[Arm, Arm]], digest: Digest) -> int:
    """Read both runs in step, so that few deals wait for their partner. Returns how many deals they share."""
    same_seed = runs[0]._study.seed == runs[1]._study.seed
    pairings = {(pair, count): Pairing(same_seed) for pair in range(len(pairs)) for count in digest.players}
    places = {arm.label: place for place, pair in enumerate(pairs) for arm in pair}

    def count(place: int, players: int, settled: Iterator[tuple[DealSums, DealSums]]) -> None:
        for sums in settled:
            digest.pair(players, {arm.label: own for arm, own in zip(pairs[place], sums, strict=True)})

    streams = {side: run._batches(digest.columns) for side, run in enumerate(runs)}
    reached = [0, 0]
    while streams:
        side = min(streams, key=reached.__getitem__)
        batch = next(streams[side], None)
        if batch is None:
            del streams[side]
            for (place, players), pairing in pairings.items():
                count(place, players, pairing.close(side))
        elif (games := Games(*batch)).players in digest.players:
            for label, sums in digest.add(games, labels[side]).items():
                reached[side] = int(sums.deals[-1])
                count(places[label], games.players, pairings[places[label], games.players].add(side, sums))
    return sum(pairings[0, players].shared for players in digest.players)


def _differences(runs: tuple[Run, Run], matches: list[tuple[Arm, Arm]]) -> Iterator[str]:
    """From what to what. A difference that not every pair of variants has comes with those that do."""
    variants: dict[str, list[str]] = {}
    for one, other in matches:
        lines = describe_differences(one.rules, other.rules)
        if one.strategies != other.strategies:
            lines.append(f"the strategies are {listed(other.strategies)} (were {listed(one.strategies)})")
        for line in lines:
            variants.setdefault(line, []).append(quoted(other.label))
    for line, names in variants.items():
        yield line if len(names) == len(matches) else f"in {few(names, MOST_NAMED)}, {line}"
    yield from _other_code(runs)
    sides = {"the seed is": [run._study.seed for run in runs], "the number of games is": [run._games for run in runs]}
    yield from (f"{what} {new} (was {old})" for what, (old, new) in sides.items() if old != new)


def _other_code(runs: tuple[Run, Run]) -> Iterator[str]:
    """What may make the same rules and strategies play other games."""
    old, new = ({each.digest: file_name(each.path) for each in run._study.plugins} for run in runs)
    gone, come = ([name for key, name in own.items() if key not in other] for own, other in ((old, new), (new, old)))
    yield from (f"the code of the plugin {name}" for name in come if name in gone)
    if sorted(gone) != sorted(come):
        now, before = (listed(names.values()) if names else "none" for names in (new, old))
        yield f"the plugins are {now} (were {before})"
    if runs[0]._version != runs[1]._version:
        yield f"chronosim's version is {runs[1]._version} (was {runs[0]._version})"
    yield from build_differences(*runs)


def _left_out(
    runs: tuple[Run, Run], names: list[str], labels: list[dict[str, str]], players: list[int]
) -> Iterator[str]:
    for run, name, kept in zip(runs, names, labels, strict=True):
        lone = [quoted(arm.label) for arm in run._study.arms if arm.label not in kept]
        if len(lone) > MOST_NAMED:
            lone[MOST_NAMED - 1 :] = [f"{len(lone) - MOST_NAMED + 1:,} more variants"]
        lone += [f"{count} players" for count in run._study.players if count not in players]
        if lone:
            yield f"Left out, since only {quoted(name)} played them: {listed(lone)}."
