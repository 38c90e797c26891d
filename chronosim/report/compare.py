"""The report of one finished run against another."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from chronosim.metrics import DealSums, Digest, Games, Measures, Pairing
from chronosim.report.layout import publish
from chronosim.report.page import Block, Heading, Text
from chronosim.report.sections.about import played
from chronosim.report.subject import Subject
from chronosim.report.wording import listed, quoted
from chronosim.rules import describe_differences
from chronosim.runs import Run, read_manifest
from chronosim.studies import Arm, Setting, Variant

MOST_NAMED = 5


def write_comparison(runs: tuple[Run, Run], folder: Path) -> str:
    """Write the report of the second run minus the first, and return its summary."""
    names = [run._folder.resolve().name for run in runs]
    if names[0].casefold() == names[1].casefold():
        names = ["A", "B"]
    players = sorted(set(runs[0]._study.players) & set(runs[1]._study.players))
    matches = _matches(runs)
    pairs = [_rename(match, names, alone=len(matches) == 1) for match in matches]
    arms = [arm for pair in pairs for arm in pair]
    digest = Digest(arms, players, {}, described=arms)
    labels = [
        {match[side].label: pair[side].label for match, pair in zip(matches, pairs, strict=True)} for side in (0, 1)
    ]
    shared = _read(runs, labels, pairs, digest)
    programs = [(run._version, sorted(plugin.sha256 for plugin in run._study.plugins)) for run in runs]
    subject = Subject(Measures(digest, same_program=programs[0] == programs[1]), comparing=True)

    pairing = f"paired on the {shared:,} deals that they share" if shared else "unpaired, since their seeds differ"
    subtitle = f"{digest.games.total():,} simulated games at {listed(players)} players, {pairing}."
    blocks: list[Block] = [Text(_differences(runs, matches[0]))]
    for name, run in zip(names, runs, strict=True):
        blocks += [Heading(name), *played(run)]
    title = f"Khronos: {quoted(names[1])} against {quoted(names[0])}"
    return publish(subject, title, subtitle, list(_left_out(runs, names, labels, players)), blocks, runs[0], folder)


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


def _differences(runs: tuple[Run, Run], match: tuple[Arm, Arm]) -> str:
    found = describe_differences(match[0].rules, match[1].rules)
    sides: dict[str, list[object]] = {
        "the strategies": [arm.strategies for arm in match],
        "the plugins' code": [sorted(plugin.sha256 for plugin in run._study.plugins) for run in runs],
        "the seed": [run._study.seed for run in runs],
        "the number of games": [run._study.games for run in runs],
        "chronosim's version": [run._version for run in runs],
    }
    found += [what for what, (one, other) in sides.items() if one != other]
    first, second = (read_manifest(run._folder).fingerprint for run in runs)
    for name in first:
        changed = any(one != other for one, other in zip(first[name], second.get(name, []), strict=False))
        if changed and name.startswith(("the engine", "the strategy", "the module")):
            found.append(f"the code of {name}")
    return f"What differs in the second run: {'; '.join(found) or 'nothing that the runs record'}."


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
