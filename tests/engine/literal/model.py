"""Turns (3) and actions (4, 5). Each legal action is listed as its spelling and the function that plays it."""

from collections import Counter
from functools import partial
from itertools import combinations

from tests.engine.literal.board import (
    COLOUR,
    COLOURS,
    ERAS,
    SIZE,
    Building,
    joins,
    name,
    shares_highest,
    square,
)
from tests.engine.literal.world import World


def spell(cards):
    return "".join(letter * cards[letter] for letter in "MRC")


def picks(cards, count):
    return {"".join(pick) for pick in combinations(spell(cards), count)}


class Model:
    def __init__(self, rules, position):
        self.rules = rules
        self.round, self.seat, self.ecus = position["round"], position["seat"], list(position["ecus"])
        self.players = len(self.ecus)
        self.hands = [Counter(hand) for hand in position["hands"]]
        self.pawns = [list(pair) for pair in position["pawns"]]
        self.world = World(rules, self.players, position["buildings"])
        deck = Counter({letter: getattr(rules.deck, colour) for letter, colour in COLOURS.items()})
        self.pile, self.discards = deck - sum(self.hands, Counter()), Counter()
        self.over = False
        self.choosing = self.shrinking = None
        self.owed = None  # (seat, count) while cards are still to be drawn
        self.begin_turn()

    def begin_turn(self):
        self.first, self.travels, self.world.fresh = True, 0, []
        # 3.3: every way in which the pawns may have done this turn's actions, as (era, cards played) for each.
        self.ways = {tuple((era, 0) for era in self.pawns[self.seat])}

    @property
    def actor(self):
        return self.shrinking[1].owner if self.shrinking else self.seat

    @property
    def hand(self):
        return self.hands[self.seat]

    def position(self):
        return {
            "round": self.round,
            "seat": self.seat,
            "ecus": list(self.ecus),
            "hands": [spell(hand) for hand in self.hands],
            "pawns": [sorted(pair, key=ERAS.index) for pair in self.pawns],
            "buildings": self.world.buildings(),
        }

    def legal(self):
        if self.over:
            return {}
        if self.choosing:
            era, buildings = self.choosing
            return {f"choose {era} {name(b.at)}": partial(self.give_way, era, b) for b in buildings}
        if self.shrinking:
            era, old, kind = self.shrinking
            inside = [cell for cell in old.cells if square(cell, SIZE[kind]) <= old.cells]
            return {f"shrink {era} {name(cell)}": partial(self.shrink, cell) for cell in inside}
        sources = self.exchanges, self.journeys, self.placements, self.demolitions, self.cube_actions, self.ends
        return {text: partial(self.act, play) for source in sources for text, play in source()}

    def act(self, play):
        self.first = False
        play()

    # Cards

    def discard(self, cards):
        self.hand.subtract(cards)
        self.discards.update(cards)

    def draw(self, hands):
        """1.6. The model has no chance of its own: it is shown the hands that resulted, and checks that they could."""
        if self.owed is None:
            return
        (seat, count), self.owed = self.owed, None
        hand = Counter(hands[seat])
        assert hand >= self.hands[seat]
        drawn = hand - self.hands[seat]
        assert drawn.total() == count
        if count > self.pile.total():
            assert drawn >= self.pile
            self.pile, self.discards = self.pile + self.discards, Counter()
        assert drawn <= self.pile
        self.pile, self.hands[seat] = self.pile - drawn, hand

    def ways_after(self, era, count):
        """3.3"""
        return {
            ((here, played + share), (there, other + count - share))
            for (here, played), (there, other) in self.ways
            for share in range(count + 1)
            if (here == era or share == 0)
            and (there == era or share == count)
            and max(played + share, other + count - share) <= self.rules.cards_per_pawn
        }

    def can_play(self, era, cards):
        return Counter(cards) <= self.hand and bool(self.ways_after(era, len(cards)))

    def play(self, era, cards):
        self.ways = self.ways_after(era, len(cards))
        self.world.seen["shared pawns"] += len(cards) > self.rules.cards_per_pawn
        self.discard(cards)

    # 3.1

    def exchanges(self):
        if self.first and self.ecus[self.seat] >= self.rules.cost.exchange:
            for count in range(1, self.hand.total() + 1):
                for cards in picks(self.hand, count):
                    yield f"exchange {cards}", partial(self.exchange, cards)

    def exchange(self, cards):
        self.ecus[self.seat] -= self.rules.cost.exchange
        self.discard(cards)
        self.owed = self.seat, len(cards)

    # 3.4

    def ends(self):
        yield "end", partial(self.end, "")
        if self.rules.readings.keep_cards:
            for count in range(1, self.hand.total() + 1):
                for cards in picks(self.hand, count):
                    yield f"end {cards}", partial(self.end, cards)

    def end(self, kept):
        if self.round in self.rules.income_rounds:
            self.ecus[self.seat] += sum(self.world.income(era)[self.seat] for era in set(self.pawns[self.seat]))
        self.discard(spell(self.hand - Counter(kept)))
        self.owed = self.seat, self.rules.hand_size - len(kept)
        if self.seat < self.players - 1:
            self.seat += 1
        elif self.round < self.rules.rounds:
            self.round, self.seat = self.round + 1, 0
        else:
            self.over = True
        self.begin_turn()

    # 4.1

    def journeys(self):
        if self.travels < 2 * (self.rules.cards_per_pawn + 1) and self.ecus[self.seat] >= self.rules.cost.travel:
            for start in self.pawns[self.seat]:
                for goal in ERAS:
                    if goal != start:
                        yield f"travel {start} {goal}", partial(self.travel, start, goal)

    def travel(self, start, goal):
        self.ecus[self.seat] -= self.rules.cost.travel
        self.travels += 1
        self.pawns[self.seat].remove(start)
        self.pawns[self.seat].append(goal)
        either = self.ways | {way[::-1] for way in self.ways}
        self.ways = {((goal, played), other) for (era, played), other in either if era == start}

    # 4.2, 4.3 and 5

    def placements(self):
        world = self.world
        for era in "might", "faith":
            for kind, colour in COLOUR.items():
                if world.stock(kind) == 0:
                    continue
                if colour == "C" or world.free_cubes(self.seat) > 0:
                    yield from self.sites("build", era, kind, None)
                for old in world.boards[era]:
                    mine = old.owner == self.seat or colour == "C"
                    if old.colour == colour and old.size < SIZE[kind] and mine and old not in world.fresh:
                        yield from self.sites("upgrade", era, kind, old)

    def sites(self, verb, era, kind, old):
        world, colour = self.world, COLOUR[kind]
        price = colour * (world.value(kind) - (world.value(old.kind) if old else 0))
        if not self.can_play(era, price):
            return
        board = world.boards[era]
        free = set(world.terrain) - {cell for building in board if building is not old for cell in building.cells}
        for at in free:
            cells = square(at, SIZE[kind])
            if not cells <= free or (old and not old.cells <= cells):
                continue
            ground = {world.terrain[cell] for cell in cells}
            if "~" in ground and kind not in ("town", "city"):
                continue
            tile = Building(kind, at, None if colour == "C" else self.seat)
            if colour != "C":
                after = world.left_by(era, tile)
                if joins(board, after, tile, old) or shares_highest(after, tile):
                    continue
            for extra in picks(self.hand - Counter(price), self.surcharge(ground)):
                if self.can_play(era, price + extra):
                    text = f"{verb} {era} {kind} {name(at)}" + (f" +{extra}" if extra else "")
                    yield text, partial(self.place, era, tile, old, price + extra)

    def surcharge(self, ground):
        """5.1"""
        forest = self.rules.surcharge.forest[self.players - 2] if "f" in ground else 0
        mountain = self.rules.surcharge.mountain[self.players - 2] if "m" in ground else 0
        return forest + mountain if self.rules.readings.surcharges_add else max(forest, mountain)

    def place(self, era, tile, old, cards):
        before = dict(self.world.boards)
        self.play(era, cards)
        if tile.size > 1:
            key = era if self.rules.readings.bonus_by == "era" else COLOURS[tile.colour]
            self.ecus[self.seat] += getattr(self.rules.bonus, key)
        self.world.put(era, tile)
        self.world.echo(era, tile, old)
        self.world.give_powers(before)
        self.settle()

    # 4.4

    def demolitions(self):
        if self.ecus[self.seat] >= self.rules.cost.demolish:
            for era in "might", "faith":
                for building in self.world.boards[era]:
                    if building.size == 1 and not building.printed and self.can_play(era, building.colour):
                        yield f"demolish {era} {name(building.at)}", partial(self.demolish, era, building)

    def demolish(self, era, building):
        before = dict(self.world.boards)
        self.ecus[self.seat] -= self.rules.cost.demolish
        self.play(era, building.colour)
        self.world.remove(era, building)
        self.world.give_powers(before)
        self.settle()

    # 4.5 and 4.6

    def cube_actions(self):
        if self.world.free_cubes(self.seat) > 0:
            for building in self.world.boards["reason"]:
                if not self.can_play("reason", building.colour):
                    continue
                if building.colour == "C" and building.cubes.total() < self.world.value(building.kind):
                    yield f"populate {name(building.at)}", partial(self.add_cube, building)
                if building.ruin:
                    yield f"renovate {name(building.at)}", partial(self.add_cube, building)

    def add_cube(self, building):
        self.play("reason", building.colour)
        building.cubes[self.seat] += 1
        needed = self.rules.renovation.medium if building.size == 2 else self.rules.renovation.large
        if building.ruin and building.cubes.total() == needed:
            building.ruin, building.cubes = False, Counter()

    # 7

    def settle(self):
        self.choosing = self.shrinking = None
        if tie := self.world.giving_way(self.seat):
            era, buildings = tie
            if len(buildings) > 1:
                self.choosing = tie
            else:
                self.give_way(era, buildings[0])

    def give_way(self, era, building):
        self.choosing = None
        if kind := self.world.smaller(building):
            self.shrinking = era, building, kind
        else:
            self.world.seen["removed for want of a tile"] += building.size > 1
            self.world.downsize(era, building, None)
            self.settle()

    def shrink(self, at):
        era, old, kind = self.shrinking
        self.world.downsize(era, old, Building(kind, at, old.owner))
        self.settle()
