import random
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chronosim import Game, IllegalAction, InputError, load_rules
from chronosim.rules import COLOURS, ERAS, KINDS
from tests.engine.odd import lively_action, odd_rules, quick

games = given(odd_rules(), st.integers(2, 5), st.integers(0, 999))


def moments(rules, players, seed):
    """Yield the game before each action, and whether a turn is just beginning."""
    game, dice, fresh = Game(rules, players, seed), random.Random(seed), True
    while not game.over:
        yield game, fresh
        action = lively_action(game, dice)
        game.apply(action)
        fresh = action.verb == "end"


def cells_of(building):
    x, y, side = ord(building["at"][0]) - ord("a"), int(building["at"][1:]) - 1, KINDS.index(building["kind"]) % 3 + 1
    return [(x + across, y + down) for across in range(side) for down in range(side)]


def is_printed(building, rules):
    x, y = cells_of(building)[0]
    return building["kind"] == "hamlet" and rules.map.rows[y][x] == "H"


def domains(buildings, rules):
    covering = {(x, y): None for y, row in enumerate(rules.map.rows) for x, cell in enumerate(row) if cell == "H"}
    covering |= {cell: number for number, building in enumerate(buildings) for cell in cells_of(building)}
    while covering:
        members, edge = set(), [next(iter(covering))]
        while edge:
            x, y = cell = edge.pop()
            if cell in covering:
                members.add(covering.pop(cell))
                edge += [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)]
        yield [buildings[number] for number in members - {None}]


@settings(quick, max_examples=60)
@games
def test_material_is_conserved_and_nothing_overlaps(rules, players, seed):
    setup = rules.at(players)
    for game, _ in moments(rules, players, seed):
        buildings = game.position()["buildings"]
        tiles = Counter(building["kind"] for building in buildings if not is_printed(building, rules))
        assert tuple(tiles[kind] + game.stock[kind] for kind in KINDS) == tuple(
            setup[f"buildings.{kind}.stock"] for kind in KINDS
        )
        for seat in range(players):
            used = sum((each.get("owner") == seat) + each.get("cubes", [0] * players)[seat] for each in buildings)
            assert used + game.cubes[seat] == rules.cubes
        piles = Counter("".join(game.hands) + game.discards + (game.market or ""))
        assert [piles[letter] + left for letter, left in zip("MRC", game.state.pile, strict=True)] == [
            setup[f"deck.{colour}"] for colour in COLOURS
        ]
        cells = [(building["era"], cell) for building in buildings for cell in cells_of(building)]
        assert len(cells) == len(set(cells))
        assert min(*game.ecus, *game.cubes, *game.stock.values()) >= 0


@settings(quick, max_examples=60)
@games
def test_no_tie_outlives_settling(rules, players, seed):
    for game, _ in moments(rules, players, seed):
        if game.tie:
            assert {action.verb for action in game.legal_actions()} in ({"choose"}, {"shrink"})
            continue
        for era in ERAS[:2]:
            for domain in domains([each for each in game.position()["buildings"] if each["era"] == era], rules):
                for colour in 0, 1:
                    kinds = [kind for each in domain if (kind := KINDS.index(each["kind"])) // 3 == colour]
                    assert not kinds or kinds.count(max(kinds)) == 1


def near_misses(game, dice):
    """Spellings that are legal or nearly so."""
    rows = game.rules.map.rows
    for _ in range(40):
        era, cards = dice.choice(ERAS), "".join(sorted(dice.choices("MRC", k=dice.randrange(3)), key="MRC".index))
        at = f"{chr(ord('a') + dice.randrange(len(rows[0]) + 1))}{dice.randint(1, len(rows) + 1)}"
        for verb in "build", "upgrade":
            yield f"{verb} {era} {dice.choice(KINDS)} {at} +{cards}".removesuffix(" +")
        yield dice.choice([f"demolish {era} {at}", f"choose {era} {at}", f"shrink {era} {at}"])
        yield dice.choice([f"populate {at}", f"renovate {at}"])
        yield dice.choice([f"exchange {cards}", f"end {cards}".strip(), f"travel {era} {dice.choice(ERAS)}"])
        yield f"swap {dice.choice('MRC') * dice.randint(1, 2)} {cards}".strip()


@settings(quick, max_examples=25)
@games
def test_apply_accepts_exactly_the_legal_actions(rules, players, seed):
    dice = random.Random(seed)
    for game, _ in moments(rules, players, seed):
        actions, before = game.legal_actions(), game.position()
        legal = set(map(str, actions))
        assert 0 < len(legal) == len(actions)
        for text in dice.sample(sorted(legal), min(len(legal), 20)):
            game.copy().apply(text)
            assert str(actions[actions.index(text)]) == text
        for text in set(near_misses(game, dice)) - legal:
            with pytest.raises(IllegalAction, match=r"\(rules? \d"):
                game.apply(text)
        assert game.position() == before


@settings(quick, max_examples=60)
@games
def test_positions_round_trip_at_the_start_of_a_turn(rules, players, seed):
    for game, fresh in moments(rules, players, seed):
        if fresh:
            loaded = Game.from_position(rules, game.position())
            assert loaded.position() == game.position()
            assert loaded.legal_actions() == game.legal_actions()
            assert (loaded.stock, loaded.cubes) == (game.stock, game.cubes)
            assert [loaded.income(era) for era in ERAS] == [game.income(era) for era in ERAS]


WORDS = "build upgrade travel end exchange shrink demolish populate might reason keep city a1 z26 z27 a0 +M +CM MMM"


@settings(quick, max_examples=400)
@given(st.text() | st.lists(st.sampled_from(WORDS.split()), max_size=5).map(" ".join))
def test_any_text_is_an_action_or_a_clean_error(text):
    game = Game(load_rules(), 2, 1)
    if text in game.legal_actions():
        game.apply(text)
    else:
        with pytest.raises(IllegalAction, match="rule"):
            game.apply(text)


PLAIN = st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.sampled_from([*WORDS.split(), 0, 1, 2])
JSON = st.recursive(PLAIN, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=2))


@settings(quick, max_examples=400)
@given(st.data())
def test_any_data_is_a_position_or_a_clean_error(data):
    position = Game(load_rules(), 2, 1).position()
    position["buildings"] = [
        {"era": "might", "kind": "keep", "at": "e5", "owner": 0},
        {"era": "reason", "kind": "castle", "at": "e5", "ruin": True, "cubes": [1, 0]},
    ]
    holder = data.draw(st.sampled_from([position, *position["buildings"], position["buildings"][1]["cubes"]]))
    holder[data.draw(st.sampled_from(list(holder) if isinstance(holder, dict) else [0, 1]))] = data.draw(JSON)
    try:
        game = Game.from_position(load_rules(), position)
    except InputError as error:
        assert "(rule" in str(error)
    else:
        assert "end" in game.legal_actions()
