"""Turns (3), actions (4, 5) and optional rules (11). A legal action is its spelling and what plays it."""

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


def order_of(rules, round_, ecus):
    """11.3"""
    seats = list(range(len(ecus)))
    if rules.turn_order == "rotate":
        return [(seat + round_ - 1) % len(seats) for seat in seats]
    if rules.turn_order == "snake" and round_ % 2 == 0:
        return seats[::-1]
    if rules.turn_order == "poorest_first":
        return sorted(seats, key=lambda seat: (ecus[seat], seat))
    return seats


class Model:
    def __init__(self, rules, position):
        self.rules = rules
        self.round, self.seat, self.ecus = position["round"], position["seat"], list(position["ecus"])
        self.players = len(self.ecus)
        self.hands = [Counter(hand) for hand in position["hands"]]
        self.pawns = [list(pair) for pair in position["pawns"]]
        self.world = World(rules, self.players, position["buildings"])
        deck = Counter({letter: getattr(rules.deck, colour) for letter, colour in COLOURS.items()})
        self.market = Counter(position.get("market", ""))
        self.order = list(position.get("order", range(self.players)))
        self.pile, self.discards = deck - sum(self.hands, self.market), Counter()
        self.over = False
        self.choosing = self.shrinking = None
        self.owed = None  # (seat, count) while cards are still to be drawn
        self.begin_turn()

    def begin_turn(self):
        self.first, self.travels, self.world.fresh = True, 0, []
        self.may_swap = self.rules.market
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
            **({"market": spell(self.market)} if self.rules.market else {}),
            **({"order": self.order} if self.rules.turn_order != "fixed" else {}),
        }

    def legal(self):
        if self.over:
            return {}
        if self.choosing:
            era, buildings = self.choosing
            return {f"choose {era} {name(b.at)}": partial(self.answer, self.give_way, era, b) for b in buildings}
        if self.shrinking:
            era, old, kind = self.shrinking
            inside = [cell for cell in old.cells if square(cell, SIZE[kind]) <= old.cells]
            return {f"shrink {era} {name(cell)}": partial(self.answer, self.shrink, cell) for cell in inside}
        sources = (
            self.exchanges,
            self.swaps,
            self.journeys,
            self.placements,
            self.demolitions,
            self.cube_actions,
            self.ends,
        )
        return {text: partial(self.act, text, play) for source in sources for text, play in source()}

    def act(self, text, play):
        self.first = False
        self.may_swap = self.may_swap and text.startswith("exchange")
        self.cause = None, None
        self.world.happened[text.split()[0]] += 1
        play()
        self.pay_rewards()

    def answer(self, play, *arguments):
        play(*arguments)
        self.pay_rewards()

    # 11.7

    def fits(self, reward, era, building):
        names = {".": "plain", "H": "plain", "f": "forest", "m": "mountain", "~": "river"}
        names |= {terrain.symbol: name for name, terrain in self.rules.terrain.items()}
        return (
            (not reward.era or era in reward.era)
            and (not reward.kind or building.kind in reward.kind)
            and (
                not reward.terrain or any(names[self.world.terrain[cell]] in reward.terrain for cell in building.cells)
            )
        )

    def reward(self, seat, reward, times):
        for _ in range(times):
            self.world.seen[f"reward for {reward.for_}"] += 1
            self.world.seen["fine beyond the purse"] += self.ecus[seat] + reward.ecus < 0
            self.ecus[seat] = max(0, self.ecus[seat] + reward.ecus)

    def pay_rewards(self):
        for _, reward in sorted(self.rules.reward.items()):
            if self.world.happened[reward.for_] and self.fits(reward, *self.cause):
                self.reward(self.seat, reward, self.world.happened[reward.for_])
        self.world.happened.clear()

    def pay_final_rewards(self):
        for _, reward in sorted(self.rules.reward.items()):
            for era in {"building": ERAS[:2], "cube": ERAS[2:]}.get(reward.for_, ()):
                for building in self.world.boards[era]:
                    for seat in range(self.players) if self.fits(reward, era, building) else ():
                        self.reward(seat, reward, (building.owner == seat) + building.cubes[seat])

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

    # 11.1

    def swaps(self):
        for colour in "MRC" if self.may_swap else "":
            others = Counter({letter: count for letter, count in self.hand.items() if letter != colour})
            for count in range(1, self.market[colour] + 1):
                for given in picks(others, count):
                    yield f"swap {colour * count} {given}", partial(self.swap, colour * count, given)

    def swap(self, taken, given):
        self.world.seen["several swapped"] += len(taken) > 1
        self.market = self.market - Counter(taken) + Counter(given)
        self.hands[self.seat] = self.hand - Counter(given) + Counter(taken)

    # 3.4

    def ends(self):
        yield "end", partial(self.end, "")
        if self.rules.readings.keep_cards:
            for count in range(1, self.hand.total() + 1):
                for cards in picks(self.hand, count):
                    yield f"end {cards}", partial(self.end, cards)

    def end(self, kept):
        if self.round in self.rules.income_rounds:
            boards = set(self.pawns[self.seat]) if self.rules.income_needs_pawn else ERAS
            self.ecus[self.seat] += sum(self.world.income(era)[self.seat] for era in boards)
        self.discard(spell(self.hand - Counter(kept)))
        self.owed = self.seat, self.rules.hand_size - len(kept)
        if self.seat != self.order[-1]:
            self.seat = self.order[self.order.index(self.seat) + 1]
        elif self.round < self.rules.rounds:
            self.round += 1
            self.order = order_of(self.rules, self.round, self.ecus)
            self.seat = self.order[0]
        else:
            self.over = True
            self.pay_final_rewards()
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
        self.cause = goal, None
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
            if any(each.symbol in ground and kind not in each.only for each in self.rules.terrain.values()):
                continue
            in_ecus = self.rules.surcharge.currency == "ecus"
            cards, ecus = (0, self.surcharge(ground)) if in_ecus else (self.surcharge(ground), 0)
            if ecus > self.ecus[self.seat]:
                continue
            tile = Building(kind, at, None if colour == "C" else self.seat)
            if colour != "C":
                after = world.left_by(era, tile)
                if joins(board, after, tile, old) or shares_highest(after, tile):
                    continue
            for extra in picks(self.hand - Counter(price), cards):
                if self.can_play(era, price + extra):
                    text = f"{verb} {era} {kind} {name(at)}" + (f" +{extra}" if extra else "")
                    yield text, partial(self.place, era, tile, old, price + extra, ecus)

    def surcharge(self, ground):
        """5.1 and 11.4"""
        listed = {"f": self.rules.surcharge.forest, "m": self.rules.surcharge.mountain}
        listed |= {each.symbol: each.surcharge for each in self.rules.terrain.values()}
        due = [by_count[self.players - 2] for symbol, by_count in listed.items() if symbol in ground]
        return sum(due) if self.rules.readings.surcharges_add else max(due, default=0)

    def place(self, era, tile, old, cards, ecus):
        before = dict(self.world.boards)
        self.ecus[self.seat] -= ecus
        self.world.seen["surcharge in écus"] += ecus > 0
        self.world.seen["further terrain"] += any(self.world.terrain[cell] not in ".fm~H" for cell in tile.cells)
        self.play(era, cards)
        if tile.size > 1:
            key = era if self.rules.readings.bonus_by == "era" else COLOURS[tile.colour]
            self.ecus[self.seat] += getattr(self.rules.bonus, key)
        self.cause = era, tile
        self.world.happened["join"] += joins(before[era], self.world.left_by(era, tile), tile, old)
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
        self.cause = era, building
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
        self.cause = "reason", building
        building.cubes[self.seat] += 1
        needed = self.rules.renovation.medium if building.size == 2 else self.rules.renovation.large
        if building.ruin and building.cubes.total() == needed:
            building.ruin, building.cubes = False, Counter()
            self.ecus[self.seat] += self.rules.bonus.renovate
            self.world.seen["renovation paid"] += self.rules.bonus.renovate > 0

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
