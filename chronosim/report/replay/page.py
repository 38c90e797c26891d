"""A replay as one self-contained page."""

from typing import Any

from chronosim.engine import Record
from chronosim.inputs import spell
from chronosim.report.jinja import PAGES
from chronosim.report.replay.frames import COLOUR_OF, SIDE_OF, frames_of, legend_of
from chronosim.report.replay.replay import Replay, names_in
from chronosim.rules import ERAS, KINDS, RULES, describe_differences, published

DRAWN = ("map", "buildings")  # the rules that a page shows on its boards, and so need not list


def board_values(record: Record) -> dict[str, Any]:
    """What board.html shows of a game, apart from its frames."""
    rules, setup = record.rules, record.rules.at(record.players)
    return {
        "rules": rules,
        "eras": ERAS,
        "terrains": legend_of(rules),
        "kinds": {kind: (COLOUR_OF[kind], SIDE_OF[kind], setup[f"buildings.{kind}.value"]) for kind in KINDS},
        "terms": {rule.meaning: spell(setup[key]) for key, rule in RULES.items() if not key.startswith(DRAWN)},
        "changes": describe_differences(published(), rules),
        "names": names_in(record),
    }


def replay_page(replay: Replay) -> str:
    template = PAGES.get_template("replay.html")
    return template.render(board_values(replay.record), replay=replay, frames=frames_of(replay.moments))
