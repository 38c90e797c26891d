"""How some games were played otherwise than earlier ones, in words. `check` and `compare` both say so."""

from collections.abc import Iterable, Iterator, Mapping

from chronosim.report.wording import few, listed
from chronosim.rules import describe_differences
from chronosim.studies import Matchup

MOST_PLACES = 4


def other_table(was: Matchup, now: Matchup, with_strategies: bool = True) -> Iterator[str]:
    yield from describe_differences(was.rules, now.rules)
    if with_strategies and was.strategies != now.strategies:
        yield f"the strategies are {listed(now.strategies)} (were {listed(was.strategies)})"


def other_plugins(was: Mapping[str, str], now: Mapping[str, str]) -> Iterator[str]:
    """From each plugin's digest, by its name."""
    for name in sorted({name for name, _ in was.items() ^ now.items()}):
        yield f"the plugin {name} {'is new' if name not in was else 'has been edited' if name in now else 'is gone'}"


def said_once(by_place: Mapping[str, Iterable[str]]) -> list[str]:
    """Each difference once, the commonest first. One that holds only in some places names them."""
    places: dict[str, list[str]] = {}
    for place, lines in by_place.items():
        for line in lines:
            places.setdefault(line, []).append(place)
    return [
        line if len(own) == len(by_place) else f"{line}, in {few(own, MOST_PLACES)}"
        for line, own in sorted(places.items(), key=lambda item: -len(item[1]))
    ]
