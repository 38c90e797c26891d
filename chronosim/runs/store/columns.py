"""The columns of the three tables, in order. docs/data.md describes each."""

import polars as pl

from chronosim.engine import STOPS, VERBS
from chronosim.rules import ERAS, KINDS

_TYPES: dict[str, pl.DataType] = {
    **dict.fromkeys(["game", "deal", "seed"], pl.Int64()),
    **dict.fromkeys(["variant", "strategy", "hand", "action"], pl.String()),
    **dict.fromkeys(["forest", "mountain", "river", "renovated"], pl.Boolean()),
    "win": pl.Float64(),
    "verb": pl.Enum(VERBS),
    "era": pl.Enum(ERAS),
    "kind": pl.Enum(KINDS),
    "stopped": pl.Enum(STOPS),
}
_NAMES = {
    "results": "seed seat strategy ecus win winners start_ecus",
    "turns": """round seat strategy hand ecus income income_might income_faith income_reason bonus spent
        cards_played surcharge_cards cards_wasted due taken cubes empty_stocks
        covered_might covered_faith covered_reason domains contested""",
    "actions": """step round seat hand action verb era kind column row forest mountain river
        cards surcharge_cards bonus joins echoes stopped paradoxes downsizings renovated""",
}

# Counts are 32 bits wide, as Parquet stores them anyway: narrower ones overflow without a word in users' arithmetic.
COLUMNS: dict[str, dict[str, pl.DataType]] = {
    table: {name: _TYPES.get(name, pl.Int32()) for name in f"game variant players deal {names}".split()}
    for table, names in _NAMES.items()
}
