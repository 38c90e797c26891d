"""A replay as one self-contained page."""

from collections.abc import Mapping
from typing import Any

from chronosim.report.jinja import new_environment
from chronosim.report.replay.frames import changes_of, setting_of
from chronosim.report.replay.replay import Replay
from chronosim.rules import describe_differences, published


def replay_page(replay: Replay, review: Mapping[str, Any] | None = None) -> str:
    """With a review, the page opens at the first of its turns."""
    environment = new_environment()
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    rules = replay.record.rules
    game = {
        "changes": changes_of(replay.steps),
        "over": replay.moments[-1].game.over,
        "opening": f"{review['turns'][0]['end']}-played" if review and review["turns"] else 0,
        "review": review,
    }
    return environment.get_template("replay.html").render(
        replay=replay,
        review=review,
        game=game,
        setting=setting_of(rules, replay.record.players),
        changes=describe_differences(published(), rules),
    )
