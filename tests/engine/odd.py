"""Hypothesis strategies for odd rules on cramped maps, and a player that seeks out the rare rules."""

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

from chronosim import load_rules
from chronosim.rules import KINDS

quick = settings(derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))


@st.composite
def optional_rules(draw, symbols):
    """A mix of those of section 11, with a further terrain for each symbol."""
    changes = {
        "deck.civil": 14,  # enough for the market and five hands of 6
        "market": draw(st.booleans()),
        "surcharge.currency": draw(st.sampled_from(["cards", "ecus"])),
        "turn_order": draw(st.sampled_from(["fixed", "rotate", "snake", "poorest_first"])),
        "bonus.renovate": draw(st.sampled_from([0, 3])),
        "income_needs_pawn": draw(st.booleans()),
    }
    for symbol in symbols:
        only = draw(st.just(KINDS) | st.lists(st.sampled_from(KINDS), unique=True))
        changes[f"terrain.land_{symbol}"] = {"symbol": symbol, "surcharge": draw(st.integers(0, 2)), "only": list(only)}
    return changes


@st.composite
def odd_rules(draw):
    width, height = draw(st.integers(3, 8)), draw(st.integers(3, 7))
    symbols = draw(st.sampled_from([None, "", "s", "sdjx"]))  # None leaves every optional rule off
    row = st.lists(st.sampled_from("........fm~H" + (symbols or "")), min_size=width, max_size=width).map("".join)
    rounds = draw(st.integers(2, 5))
    changes = {} if symbols is None else draw(optional_rules(symbols))
    changes |= {
        "map": draw(st.lists(row, min_size=height, max_size=height)),
        "rounds": rounds,
        "income_rounds": sorted({draw(st.integers(1, rounds)), rounds}),
        "start_ecus": draw(st.sampled_from([4, 0, 20])),
        "cubes": draw(st.sampled_from([25, 2, 5])),
        "hand_size": draw(st.sampled_from([4, 6, 1, 2])),
        "cards_per_pawn": draw(st.sampled_from([2, 3, 1, 8])),
        "renovation.large": draw(st.integers(1, 3)),
        "readings.bonus_by": draw(st.sampled_from(["era", "colour"])),
        "readings.power_by": draw(st.sampled_from(["era", "colour"])),
    }
    for key in "cost.travel", "cost.exchange", "cost.demolish", "surcharge.forest", "surcharge.mountain":
        changes[key] = draw(st.integers(0, 2))
    for key in "ruins_score", "dominion_in_reason", "surcharges_add", "keep_cards":
        changes[f"readings.{key}"] = draw(st.booleans())
    cheap = draw(st.booleans())
    for number, kind in enumerate(KINDS):
        changes[f"buildings.{kind}.stock"] = draw(st.sampled_from([20, 20, 3, 1, 0]))
        if cheap:
            changes[f"buildings.{kind}.value"] = number % 3 + 1
    return load_rules(None, changes)


def lively_action(game, dice):
    """A random action, leaning towards large tiles, since small ones never echo."""
    actions = game.legal_actions()
    drawn = [dice.choice(actions) for _ in range(dice.choice([1, 4, 8]))]
    return max(drawn, key=lambda action: KINDS.index(action.kind) % 3 if action.kind else 0)
