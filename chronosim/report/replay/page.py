"""A replay as one self-contained page."""

from collections.abc import Mapping
from typing import Any

from chronosim.engine import Record
from chronosim.report.jinja import new_environment
from chronosim.report.replay.frames import frames_of, setting_of
from chronosim.report.replay.replay import Replay, names_in
from chronosim.rules import describe_differences, published


def board_values(record: Record) -> dict[str, Any]:
    """What the macros of board.html show. `house` has each house rule's description, where its plugin is at hand."""
    rules = record.rules
    return {
        "rules": rules,
        "setup": rules.at(record.players),
        "setting": setting_of(rules, record.players),
        "changed_rules": describe_differences(published(), rules),
        "house": dict.fromkeys(rules.house),
        "names": names_in(record),
    }


def replay_page(replay: Replay, review: Mapping[str, Any] | None = None) -> str:
    """With a review, the page opens at the first of its mistakes."""
    environment = new_environment()
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    game = {
        "frames": frames_of(replay.moments),
        "over": replay.moments[-1].game.over,
        "opening": f"{review['mistakes'][0]['end']}-played" if review and review["mistakes"] else 0,
        "review": review,
    }
    template = environment.get_template("replay.html")
    return template.render(board_values(replay.record), replay=replay, review=review, game=game)
