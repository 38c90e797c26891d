"""The section on where the tiles go."""

from collections.abc import Iterator

from chronosim.metrics import Array
from chronosim.report.figures.boards import boards, legend_of
from chronosim.report.figures.canvas import drawing
from chronosim.report.names import row_name
from chronosim.report.page import Block, Figure, Folded, Section
from chronosim.report.subject import Subject
from chronosim.report.wording import at
from chronosim.rules import ERAS, Map
from chronosim.studies import Arm

MOST_MAPS = 8


def boards_section(subject: Subject) -> Iterator[Section]:
    """Where the baseline's tiles go, and then those of the variant with no surcharges and of each other map."""
    digest = subject.measures.digest
    first_on: dict[Map, Arm] = {}
    for arm in (arm for arm in subject.measures.arms.values() if (arm.label, subject.focus) in digest.profiles):
        first_on.setdefault(arm.rules.map, arm)
    others = [digest.unsurcharged, *(digest.described[1:2] if subject.comparing else ()), *first_on.values()]
    arms = list({arm.label: arm for arm in (subject.main, *others) if arm}.values())[:MOST_MAPS]
    use: dict[tuple[str, int], Array] = {  # by era, row and column, how often in a game an action covers that cell
        (arm.label, n): digest.profiles[arm.label, n].places.counts / max(1, subject.measures.games(arm, n))
        for arm in arms
        for n in subject.players
    }
    most, blocks = max(float(each.max()) for each in use.values()) or 1.0, list[Block]()
    for place, arm in enumerate(arms):
        with drawing():
            panels = [
                boards(at(n), arm.rules.at(n), list(zip(map(str.title, ERAS), use[arm.label, n] / most, strict=True)))
                for n in subject.players
            ]
        caption = (
            f"With {row_name(subject, arm)}, on {arm.rules.map.name}: the tiles built or upgraded on Might and Faith, "
            "without their echoes, and the buildings populated or renovated on Reason. The largest square is "
            f"{most:.2f} times a game."
        )
        figure = Figure(f"boards-{place + 1}", caption, panels, legend_of([arm.rules.at(subject.focus)]), picture=True)
        blocks.append(Folded(f"The same with {row_name(subject, arm)}", [figure]) if place else figure)
    yield Section("boards", "Where the tiles go", blocks)
