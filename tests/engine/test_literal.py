"""The engine, played beside the literal model. For a longer run: python -m tests.engine.test_literal FIRST GAMES"""

import random
import sys
import zlib
from collections import Counter
from contextlib import suppress

import pytest

from chronosim import Game, IllegalAction, InputError, load_rules
from chronosim.rules import TRIGGERS, with_overrides
from tests.engine.literal.board import COLOUR, COLOURS, ERAS, SIZE, Building, ties
from tests.engine.literal.model import Model, order_of, spell
from tests.engine.literal.world import World
from tests.engine.test_cases import SCENARIOS, TURNS

RARE = {
    *(f"echo stopped by {cause}" for cause in ("stock", "cubes", "dominion", "hierarchy")),
    *("paradox", "never existed", "hamlet uncovered", "cubes moved", "shared pawns"),
    *("later tie", "twin replaced", "twin removed", "removed for want of a tile"),
    *("exchange", "travel", "build", "upgrade", "demolish", "populate", "renovate", "choose", "shrink", "end"),
}
RARE_WITH_OPTIONS = {"swap", "several swapped", "surcharge in écus", "further terrain", "renovation paid"}
RARE_WITH_REWARDS = {"fine beyond the purse", *(f"reward for {trigger}" for trigger in TRIGGERS)}


def with_rewards(rules, dice):
    """Eight rewards and fines, some of them narrowed."""
    terrains = ["plain", "forest", "mountain", "river", *rules.terrain]
    while len(rules.reward) < 8:
        reward = {"for": dice.choice(TRIGGERS), "ecus": dice.choice([-9, -1, 1, 2, 7])}
        for key, names in {"era": ERAS, "kind": list(SIZE), "terrain": terrains}.items():
            reward[key] = dice.sample(names, dice.choice([0, 0, 0, 1, 2]))
        with suppress(InputError):  # it could never be paid
            rules = with_overrides(rules, {f"reward.r{dice.randrange(99)}": reward})
    return rules


def optional_rules(dice, rows):
    """A mix of those of section 11, with further terrains strewn over the map."""
    symbols = dice.sample("sdjx", dice.choice([0, 1, 2, 4]))
    changes = {
        "map": ["".join(dice.choice([cell] * 12 + symbols) for cell in row) for row in rows],
        "deck.civil": 15,  # enough for the market and five full hands
        "market": dice.choice([False, True]),
        "surcharge.currency": dice.choice(["cards", "ecus"]),
        "turn_order": dice.choice(["fixed", "rotate", "snake", "poorest_first"]),
        "bonus.renovate": dice.choice([0, 1, 5]),
        "income_needs_pawn": dice.choice([False, True]),
    }
    for number, symbol in enumerate(symbols):
        only = dice.sample(list(SIZE), dice.choice([9, 9, 6, 3, 0]))
        changes[f"terrain.land{number}"] = {
            "symbol": symbol,
            "surcharge": dice.choices([0, 1, 1, 3], k=4),
            "only": only,
        }
    return changes


def cramped_rules(dice, options):
    """Every key varies, mostly within what lets large tiles be built and collide."""
    pick = dice.choice
    width, height = pick([(5, 5), (6, 5), (7, 6), (8, 4), (4, 8), (8, 7), (9, 3), (11, 6), (10, 7), (26, 3), (3, 26)])
    signs = pick(["." * 12 + "H", "." * 24 + "fm~HH", "." * 8 + "fm~H"])
    rounds = dice.randint(3, 8)
    changes = {
        "map": ["".join(dice.choices(signs, k=width)) for _ in range(height)],
        "rounds": rounds,
        "income_rounds": sorted({dice.randint(1, rounds), rounds}),
        "start_ecus": pick([0, 4, 30, [9, 8, 7, 6, 5]]),
        "cubes": pick([25, 25, 25, 3, 5, 8]),
        "hand_size": pick([2, 4, 6, 8, 8]),
        "cards_per_pawn": pick([1, 2, 3, 4, 8]),
        "renovation.medium": pick([1, 1, 2]),
        "renovation.large": pick([1, 2, 3]),
        "readings.bonus_by": pick(["era", "colour"]),
        "readings.power_by": pick(["era", "colour"]),
    }
    changes |= {f"deck.{colour}": pick([14, 14, 20]) for colour in COLOURS.values()}
    changes |= {f"bonus.{key}": dice.randint(0, 3) for key in ("might", "faith", *COLOURS.values())}
    changes |= {f"cost.{key}": pick([0, 0, 1, 2]) for key in ("exchange", "travel", "demolish")}
    changes |= {f"surcharge.{key}": dice.choices([0, 0, 1, 2], k=4) for key in ("forest", "mountain")}
    for key in "ruins_score", "dominion_in_reason", "surcharges_add", "keep_cards":
        changes[f"readings.{key}"] = pick([False, True])
    stocks = pick([[20], [20, 20, 7, 4], [20, 20, 6, 4, 1, 0]])
    cheap = dice.random() < 0.8
    for kind, size in SIZE.items():
        changes[f"buildings.{kind}.stock"] = pick(stocks)
        if cheap:
            changes[f"buildings.{kind}.value"] = size + (size == 3 and pick([0, 0, 1]))
    return load_rules(None, changes | (optional_rules(dice, changes["map"]) if options else {}))


def strewn(cells, dice):
    """Kinds and cells, many in pairs that one civil building would join and tie."""
    for _ in range(dice.choice([15, 40, 120])):
        [kind] = dice.choices(list(SIZE), [size**3 for size in SIZE.values()])
        row, column = dice.choice(cells)
        yield kind, (row, column)
        step = SIZE[kind] + 1
        if COLOUR[kind] != "C":
            yield kind, dice.choice([(row + step, column), (row, column + step)])


def crowded(rules, position, dice):
    """A position two rounds from the end, strewn with buildings and their twins, some of which are missing."""
    players = len(position["ecus"])
    world = World(rules, players, [])
    for kind, at in strewn(list(world.terrain), dice):
        owner = None if COLOUR[kind] == "C" else dice.randrange(players)
        tile = Building(kind, at, owner)
        allowed = ".fm~H" if kind in ("town", "city") else ".fm"
        allowed += "".join(each.symbol for each in rules.terrain.values() if kind in each.only)
        if not all(world.terrain.get(cell, "outside") in set(allowed) for cell in tile.cells):
            continue
        for era in dice.choice([ERAS, ERAS, ERAS[1:], ERAS[1:], ERAS[:1], ERAS[2:]]):
            copy = tile if era == "might" else world.copy_for(era, tile)
            blocked = any(b.cells & copy.cells and not b.printed for b in world.boards[era])
            lacking = world.stock(kind) == 0 or (owner is not None and world.free_cubes(owner) == 0)
            if not (blocked or lacking or (era == "reason" and tile.size == 1)):
                world.put(era, copy)
                if ties(world.boards):
                    world.remove(era, copy)
    for building in world.boards["reason"]:
        seat = dice.randrange(players)
        if building.colour != "C":
            building.ruin = dice.random() < 0.6
        elif world.free_cubes(seat) > 1:
            building.cubes[seat] = dice.randint(0, 1)
    pawns = [sorted(dice.choices(ERAS, [3, 1, 1], k=2), key=ERAS.index) for _ in range(players)]
    if "order" in position:
        order = order_of(rules, rules.rounds - 1, position["ecus"])
        position = position | {"order": order, "seat": order[0]}
    return position | {"round": rules.rounds - 1, "pawns": pawns, "buildings": world.buildings()}


def eventful_action(game, legal, dice):
    """The action that ties the largest tiles, among many tried. Failing that, one drawn by verb and size."""
    groups = {}
    for text in sorted(legal):
        words = text.split()
        groups.setdefault((words[0], *(word for word in words if word in COLOUR)), []).append(text)
    weights = [SIZE[key[1]] ** 2 if key[1:] else {"end": 0.7, "travel": 0.7}.get(key[0], 2) for key in groups]
    [group] = dice.choices(list(groups.values()), weights)

    def tied_size(text):
        trial = game.copy()
        trial.apply(text)
        return SIZE[trial.tie[0]["kind"]] if trial.tie else 0

    return max([dice.choice(group), *dice.sample(sorted(legal), min(len(legal), 100))], key=tied_size)


def compare(game, model, legal):
    assert sorted(map(str, game.legal_actions())) == sorted(legal)
    assert game.position() == model.position()
    assert game.over == model.over
    assert not game.over or list(game.winners) == [s for s, ecus in enumerate(model.ecus) if ecus == max(model.ecus)]
    assert game.over or game.actor == model.actor
    assert game.discards == spell(model.discards)
    assert game.stock == {kind: model.world.stock(kind) for kind in COLOUR}
    assert game.cubes == [model.world.free_cubes(seat) for seat in range(model.players)]
    assert [game.income(era) for era in ERAS] == [model.world.income(era) for era in ERAS]


def play_beside(seed, options=False, rewards=False):
    """Play one game in both, and count what happened in it."""
    dice = random.Random(seed)
    rules = cramped_rules(dice, options)
    rules = with_rewards(rules, dice) if rewards else rules
    game = Game(rules, players=dice.choice([2, 2, 3, 4, 5]), seed=seed)
    position = game.position()
    order = order_of(rules, 1, position["ecus"])
    assert (position["seat"], position.get("order", order)) == (order[0], order)
    assert position.get("market") == ("MRC" if rules.market else None)
    if seed % 8:
        position = crowded(rules, position, dice)
        game = Game.from_position(rules, position, seed=seed)
    model = Model(rules, position)
    once_legal = set()
    while True:
        legal = model.legal()
        compare(game, model, legal)
        # `apply` judges a text by itself, so it must refuse what the list leaves out.
        lapsed = sorted(once_legal - set(legal))
        for text in dice.sample(lapsed, min(len(lapsed), 10)):
            with pytest.raises(IllegalAction):
                game.apply(text)
        once_legal.update(legal)
        if model.over:
            return model.world.seen
        text = eventful_action(game, legal, dice)
        game.apply(text)
        legal[text]()
        model.draw(game.hands)
        model.world.seen.update(["actions", text.split()[0]])


@pytest.mark.parametrize(
    ("seeds", "options", "rewards", "rare"),
    [
        (range(70), False, False, RARE),
        (range(100, 118), True, False, RARE_WITH_OPTIONS),
        (range(201, 213), True, True, RARE_WITH_REWARDS),
    ],
    ids=["published", "optional", "rewards"],
)
def test_the_engine_plays_as_the_model_does(seeds, options, rewards, rare):
    seen = Counter()
    for seed in seeds:
        try:
            seen += play_beside(seed, options, rewards)
        except BaseException as error:
            error.add_note(f"in the game of seed {seed}")
            raise
    assert set(seen) >= rare


def test_the_model_plays_the_scenarios():
    for case in SCENARIOS:
        model = Model(load_rules(None, case["rules"]), case["position"])
        for action in case["actions"]:
            model.legal()[action]()
        assert not set(case["then_illegal"]) & set(model.legal()), case["name"]
        assert model.ecus[0] == case["ecus_after"], case["name"]
        assert model.position()["buildings"] == case["buildings_after"], case["name"]


@pytest.mark.parametrize("number", range(0, len(TURNS), 16))
def test_the_model_plays_a_recorded_turn(number):
    case = TURNS[number]
    model = Model(load_rules(None, case["rules"]), case["position"])
    for step in case["steps"]:
        legal, position = model.legal(), model.position()
        assert model.actor == step["actor"]
        assert zlib.crc32("\n".join(sorted(legal)).encode()) == step["crc32"]
        legal[step["action"]]()
    assert position == case["before_end"]
    assert model.ecus == case["ecus_after"]


if __name__ == "__main__":
    first, games = map(int, sys.argv[1:])
    print(sum((play_beside(seed, seed % 3 > 0, seed % 2 > 0) for seed in range(first, first + games)), Counter()))
