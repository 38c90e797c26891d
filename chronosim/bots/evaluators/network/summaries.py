"""The network's inputs for each domain, and for each seat's buildings on a board."""

from chronosim.bots.evaluators.network.context import Context
from chronosim.bots.evaluators.network.inputs import Summary
from chronosim.bots.evaluators.network.kernels import hash_inputs
from chronosim.bots.evaluators.network.layout import CHEAP, TOWN, Box, Layout
from chronosim.engine import words as w
from chronosim.engine.bits import (
    Long,
    colour_of,
    copied,
    count_bits,
    count_cubes,
    cubes_of,
    lowest_bit,
    one_cube,
    side_of,
    struct,
    zeros,
)
from chronosim.engine.board import Board
from chronosim.engine.income import collectors, takings
from chronosim.engine.state import State
from chronosim.engine.terms import tile_offer

ENTRIES = w.SEATS + w.SLOTS  # on a board: one for each seat's buildings, and then one for each domain
TRIAL = w.ERAS * ENTRIES
MOST = 99
SIZE = 12  # where a strength has the side of the leading building


@struct
class Entry:
    key: Long  # 0 if there is nothing to tell
    growers: Long  # its buildings that have room to be upgraded: 3 bits for each seat and kind
    owners: int  # a bit for each seat
    challengers: int
    due: int  # to the seat on turn
    hope: int  # the value of its ruins, if that seat leads it
    summary: Summary


class Summaries:
    """Each board has `counts` of `entries`: first those of the surveyed position, and at TRIAL those of one trial."""

    def __init__(self, context: Context) -> None:
        if not w.COMPILED:
            self.counts, self.changed = zeros(2 * w.ERAS), zeros(w.SLOTS)
            self.entries: dict[int, Entry] = {}
            self.blank = Entry(0, 0, 0, 0, 0, 0, Summary())
        self.context = context
        self.state: State = None  # type: ignore[assignment]  # the surveyed one
        self.might, self.faith = Layout(self.context.prices), Layout(self.context.prices)

    def survey(self, state: State) -> None:
        for era in range(w.ERAS):
            board, layout = state.board(era), self.faith if era else self.might
            self.counts[era] = w.SEATS + board.domain_count
            if era != w.REASON:
                layout.look(board)
                for home in range(1, board.domain_count):
                    if board.domains[home].first:
                        layout.surround(board, home, False)
            for home in range(1, board.domain_count):
                self._describe(state, board, home, layout, era * ENTRIES)
            self._describe_estates(board, era * ENTRIES)

    def revise(self, trial: State, board: Board, before: Board, thorough: bool) -> None:
        """Describe the domains that a trial changed. To be `thorough`, also those that anything changed around."""
        era, layout = board.era, self.faith if board.era else self.might
        start, count = TRIAL + era * ENTRIES, board.domain_count
        self.counts[w.ERAS + era] = w.SEATS + count
        if era != w.REASON:
            self.might.look(trial.might)  # Faith's exposure is read from it too
            layout.look(board)
        for home in range(1, count):
            self.changed[home] = home >= before.domain_count or board.domains[home].key != before.domains[home].key
            if era == w.REASON or not board.domains[home].first:
                continue
            layout.boxes[home] = layout.surveyed[home]
            if self.changed[home] or (thorough and self._is_disturbed(trial, board, before, layout.boxes[home])):
                self.changed[home] = True
                layout.surround(board, home, True)
        for home in range(1, count):
            if self.changed[home] or (thorough and era != w.REASON and self._meets_change(board, home, layout)):
                self._describe(trial, board, home, layout, start)
            else:
                self.entries[start + w.SEATS + home] = self.entries[start - TRIAL + w.SEATS + home]
        self._describe_estates(board, start)

    def _is_disturbed(self, trial: State, board: Board, before: Board, box: Box) -> bool:
        moved = 0
        for row in range(box.first, box.end):
            moved |= board.taken[row] ^ before.taken[row] | trial.might.taken[row] ^ self.state.might.taken[row]
        return moved & (box.columns | box.columns << 2 | box.columns >> 1) != 0

    def _meets_change(self, board: Board, home: int, layout: Layout) -> bool:
        for other in range(1, board.domain_count if board.domains[home].top[board.era] else 0):
            if self.changed[other] and board.domains[other].first and may_meet(layout.boxes[home], layout.boxes[other]):
                return True
        return False

    def _describe(self, state: State, board: Board, home: int, layout: Layout, start: int) -> None:
        """A lone printed hamlet shows only in its neighbours' links, and an idle town on Reason not at all."""
        domain = board.domains[home]
        if board.era == w.REASON:
            matters = domain.civil > 0 and domain.cubes | domain.top[w.MILITARY] | domain.top[w.RELIGIOUS] != 0
        else:
            matters = domain.first > 0 and (not board.tiles[domain.first].printed or board.tiles[domain.first].next > 0)
        if not matters:
            self.entries[start + w.SEATS + home] = self.blank
            return
        self.entry = Entry(0, 0, 0, 0, 0, 0, copied(self.blank.summary))
        self.entry.summary.civil = min(MOST, domain.civil)
        self._own(collectors(board, home))
        if board.era == w.REASON:
            self._describe_cubes(board, home)
        else:
            self._describe_links(board, home, layout)
            self._describe_buildings(state, board, home, layout)
            self._describe_room(state, board, home, layout)
        if self.entry.owners >> state.seat & 1:
            self.entry.due, self.entry.hope = takings(board, home), self.entry.summary.ruin_value
        self._file(board.era, start + w.SEATS + home)

    def _describe_estates(self, board: Board, start: int) -> None:
        growers = 0
        for home in range(1, board.domain_count):
            growers = together(growers, self.entries[start + w.SEATS + home].growers)
        self.entries[start + w.SEATS] = self.blank
        for seat in range(w.SEATS):
            own = growers >> 12 * seat & 4095
            if not own:
                self.entries[start + seat] = self.blank
            elif start >= TRIAL and self.entries[start - TRIAL + seat].growers == own:
                self.entries[start + seat] = self.entries[start - TRIAL + seat]
            else:
                self.entry = Entry(0, own, 0, 0, 0, 0, copied(self.blank.summary))
                self.entry.summary.watchtowers, self.entry.summary.keeps = own & 7, own >> 3 & 7
                self.entry.summary.chapels, self.entry.summary.monasteries = own >> 6 & 7, own >> 9
                self._own(1 << seat)
                self._file(board.era, start + seat)

    def _own(self, owners: int) -> None:
        self.entry.owners = owners
        if owners:
            seat = self.context.seats[lowest_bit(owners)]
            self.entry.summary.wait = seat.wait
            self.entry.summary.incomes = seat.incomes
            self.entry.summary.turns_to_income = seat.turns_to_income
            self.entry.summary.rival_turns = seat.rival_turns
            self.entry.summary.is_fixed = seat.is_fixed

    def _file(self, era: int, index: int) -> None:
        self.entry.summary.on_might = era == w.MIGHT
        self.entry.summary.on_faith = era == w.FAITH
        self.entry.summary.on_reason = era == w.REASON
        self.entry.key = hash_inputs(
            self.entry.due << 16 | self.entry.owners << 8 | self.entry.challengers, self.entry.summary
        )
        self.entries[index] = self.entry

    def _describe_buildings(self, state: State, board: Board, home: int, layout: Layout) -> None:
        era = board.era
        top = board.domains[home].top[era] if self.entry.owners else 0
        top_kind, owner = board.tiles[top].kind, board.tiles[top].owner
        exposed = 0
        slot = board.domains[home].first
        while slot:
            tile = board.tiles[slot]
            side = side_of(tile.kind)
            if tile.kind >= w.HAMLET:
                if tile.kind == w.HAMLET and self.entry.summary.growing_hamlets < MOST:
                    self.entry.summary.growing_hamlets += layout.room_to_grow(board, slot, TOWN) != 0
                elif tile.kind == TOWN and self.entry.summary.growing_towns < MOST:
                    self.entry.summary.growing_towns += layout.room_to_grow(board, slot, TOWN + 1) != 0
                if era == w.FAITH and top and not tile.printed and self.might.exposure(tile.cell, side):
                    exposed = max(exposed, board.law.value[tile.kind])
            elif side < w.LARGE and layout.room_to_grow(board, slot, tile.kind + 1):
                grower = one_grower(tile.owner, 2 * colour_of(tile.kind) + side - 1)
                self.entry.growers = together(self.entry.growers, grower)
                if slot == top:
                    self.entry.summary.fortify_ease = self._upgrade_ease(state, board, slot, tile.kind + 1, layout)
                elif top and colour_of(tile.kind) == era and tile.owner != owner and side_of(top_kind) < w.LARGE:
                    ease = self._upgrade_ease(state, board, slot, top_kind + 1, layout)
                    if ease > self.entry.summary.challenger_ease:
                        self.entry.summary.challenger_ease, self.entry.challengers = ease, 0
                    if ease and ease == self.entry.summary.challenger_ease:
                        self.entry.summary.challenger_side = max(self.entry.summary.challenger_side, side)
                        self.entry.challengers |= 1 << tile.owner
            slot = tile.next
        self.entry.summary.civil_exposed = exposed
        if top:
            self.entry.summary.top = side_of(top_kind)
            self.entry.summary.backing = min(MOST, board.domains[home].power[era] - board.law.value[top_kind])
            self.entry.summary.cut = min(MOST, self.context.cuts.worst(board, home))
            if era == w.FAITH:
                self.entry.summary.top_exposed = self.might.exposure(board.tiles[top].cell, side_of(top_kind))

    def _upgrade_ease(self, state: State, board: Board, slot: int, kind: int, layout: Layout) -> int:
        room = layout.room_to_grow(board, slot, kind)
        offer = state.law.terms.offers[tile_offer(board.era, kind, board.tiles[slot].kind)]
        return ease_of(offer.cards + CHEAP - room) if room and state.stock[kind] else 0

    def _describe_room(self, state: State, board: Board, home: int, layout: Layout) -> None:
        """For civil buildings, and for the next larger building that could lead the domain."""
        prices, side = self.context.prices, min(w.LARGE, self.entry.summary.top + 1)
        kind, box = 3 * board.era + side - 1, layout.boxes[home]
        cheap = fair = hamlets = towns = 0
        for row in range(box.first, box.end):
            sites = layout.sites[box.at + side * w.ROWS + row] & ~layout.foreign[side * w.ROWS + row]
            cheap += count_bits(sites & prices.cheap[kind * w.ROWS + row])
            fair += count_bits(sites & prices.fair[kind * w.ROWS + row])
            hamlets += count_bits(layout.sites[box.at + w.ROWS + row] & prices.cheap[w.HAMLET * w.ROWS + row])
            towns += count_bits(layout.sites[box.at + 2 * w.ROWS + row] & prices.cheap[TOWN * w.ROWS + row])
        self.entry.summary.hamlet_sites = hamlets if hamlets < 5 else 5 + (hamlets > 8)
        self.entry.summary.town_sites = min(3, towns)
        if fair and self.entry.summary.top < w.LARGE and state.stock[kind]:
            cards = state.law.terms.offers[tile_offer(board.era, kind, w.NONE)].cards
            count = cheap or fair
            self.entry.summary.outbuild_ease = ease_of(cards + (not cheap))
            self.entry.summary.outbuild_sites = 1 + (count > 1) + (count > 3) + (count > 7)

    def _describe_links(self, board: Board, home: int, layout: Layout) -> None:
        own, summary = strength(board, home), self.entry.summary
        layout.clear_foreign()
        for other in range(1, board.domain_count):
            if not may_meet(layout.boxes[home], layout.boxes[other]) or other == home or not board.domains[other].first:
                continue
            near = layout.meet(layout.boxes[home], layout.boxes[other])
            if not near:
                continue
            civil, theirs = min(MOST, board.domains[other].civil), strength(board, other)
            if not theirs:
                summary.gain_by_one = max(summary.gain_by_one, civil * (near > 3))
                summary.gain_by_three = max(summary.gain_by_three, civil * (near > 1))
            elif self.entry.owners >> board.tiles[board.domains[other].top[board.era]].owner & 1:
                summary.to_own = max(summary.to_own, near)
                summary.to_own_stronger = max(summary.to_own_stronger, near * (theirs > own))
            elif theirs > own:
                summary.to_stronger = max(summary.to_stronger, near)
            elif theirs == own:
                summary.to_equal = max(summary.to_equal, near)
            else:
                summary.steal_by_one = max(summary.steal_by_one, (civil + 1) * (near > 3))
                summary.steal_by_two = max(summary.steal_by_two, (civil + 1) * (near > 2))
                summary.steal_by_three = max(summary.steal_by_three, (civil + 1) * (near > 1))
                smaller = (own >> SIZE) - (theirs >> SIZE)
                summary.to_same_size = max(summary.to_same_size, near * (smaller == 0))
                summary.to_one_smaller = max(summary.to_one_smaller, near * (smaller == 1))
        self.entry.summary = summary

    def _describe_cubes(self, board: Board, home: int) -> None:
        domain = board.domains[home]
        most = second = holders = 0
        for seat in range(board.law.players if domain.cubes else 0):
            second = max(second, min(most, cubes_of(domain.cubes, seat)))
            most = max(most, cubes_of(domain.cubes, seat))
            holders |= (cubes_of(domain.cubes, seat) > 0) << seat
        self.entry.challengers = holders & ~self.entry.owners
        self.entry.summary.lead = most - second
        self.entry.summary.most_cubes = most
        self.entry.summary.sharers = max(0, count_bits(self.entry.owners) - 1)
        self.entry.summary.room = min(MOST, domain.civil - count_cubes(domain.cubes))
        self.entry.summary.paying = min(MOST, takings(board, home))
        unpaid = domain.power[w.MILITARY] + domain.power[w.RELIGIOUS] - takings(board, home)
        self.entry.summary.ruin_value = min(MOST, unpaid)
        slot = domain.first
        while slot:
            self.entry.summary.military_ruins += board.tiles[slot].ruin * (
                colour_of(board.tiles[slot].kind) == w.MILITARY
            )
            self.entry.summary.religious_ruins += board.tiles[slot].ruin * (
                colour_of(board.tiles[slot].kind) == w.RELIGIOUS
            )
            slot = board.tiles[slot].next


def may_meet(one: Box, other: Box) -> bool:
    return one.columns & other.columns != 0 and one.first < other.end and other.first < one.end


def one_grower(seat: int, kind: int) -> int:
    return one_cube(0) << 12 * seat + 3 * kind


def together(growers: int, more: int) -> int:
    """Each count stops at 7, or it would spill into its neighbour."""
    fours = 0o44444444444444444444
    low = (growers & ~fours) + (more & ~fours)
    spilled = (growers & more | (growers | more) & low) & fours
    return low | (growers | more) & fours | spilled >> 1 | spilled >> 2


def ease_of(cards: int) -> int:
    return max(0, 8 - cards)


def strength(board: Board, home: int) -> int:
    """Greater for the domain whose leading building would still lead after a join. 0 if it has none."""
    top = board.domains[home].top[board.era]
    return side_of(board.tiles[top].kind) << SIZE | board.domains[home].power[board.era] if top else 0
