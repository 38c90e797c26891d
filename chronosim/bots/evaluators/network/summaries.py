# compiled
"""The network's inputs for each domain, and for each seat's buildings on a board."""

from chronosim.bots.evaluators.network.context import Context, as_input
from chronosim.bots.evaluators.network.inputs import Summary
from chronosim.bots.evaluators.network.kernels import hash_inputs
from chronosim.bots.evaluators.network.layout import CHEAP, TOWN, Box, Layout
from chronosim.engine import words as w
from chronosim.engine.bits import (
    Long,
    colour_of,
    copied,
    copy_records,
    count_bits,
    inline,
    lowest_bit,
    one_cube,
    record,
    records,
    side_of,
    struct,
    zeros,
)
from chronosim.engine.board import Board
from chronosim.engine.cuts import Cuts
from chronosim.engine.income import collectors, takings
from chronosim.engine.leads import POWERS, cubes_in, leader_of, leading_colour, leading_kind, strength_of, unpaid_ruins
from chronosim.engine.settling import twin_of
from chronosim.engine.state import State
from chronosim.engine.terms import tile_offer

ENTRIES = w.SEATS + w.SLOTS  # on a board: one for each seat's buildings, and then one for each domain


@struct
class Entry:
    key: Long = 0  # a hash of what the network is told, or 0 if there is nothing to tell
    domain_key: Long = 0
    growers: Long = 0  # its buildings that have room to be upgraded: 3 bits for each seat and kind
    index: int = 0  # its place among the entries
    era: int = 0
    owners: int = 0  # a bit for each seat
    challengers: int = 0
    due: int = 0  # to the seat on turn
    hope: int = 0  # the value of its ruins, if that seat leads it
    summary: Summary = record(Summary)


class Summaries:
    """`entries` describe the refreshed position. `revise` lists the `revisions` that would make them a trial's."""

    def __init__(self, context: Context) -> None:
        self.homes, self.board_keys, self.taken = zeros(w.ERAS), zeros(w.ERAS, Long), zeros(w.ERAS * w.ROWS)
        self.changed, self.moved = zeros(w.SLOTS, bool), zeros(w.ROWS)
        self.blank = Entry()
        self.nearby = zeros(w.SLOTS)
        self.entries, self.revisions = records(Entry, w.ERAS * ENTRIES), records(Entry, w.ERAS * ENTRIES)
        self.context = context
        self.cuts = Cuts()
        self.might, self.faith = Layout(self.context.prices), Layout(self.context.prices)

    def clear(self) -> None:
        """Describe three empty boards."""
        for era in range(w.ERAS):
            for index in range(era * ENTRIES, era * ENTRIES + w.SEATS + self.homes[era]):
                self.entries[index] = self.blank
            self.homes[era] = 0

    def revise(self, trial: State, with_neighbours: bool, on_every_board: bool) -> None:
        """Describe the domains that differ in a trial, and if asked also those that anything has changed around."""
        self.revision_count = 0
        on_might: bool = on_every_board or trial.might.key != self.board_keys[w.MIGHT]
        if on_might:
            self._revise_board(trial, trial.might, self.might, with_neighbours)
        if on_every_board or trial.faith.key != self.board_keys[w.FAITH] or (with_neighbours and on_might):
            self._revise_board(trial, trial.faith, self.faith, with_neighbours)
        if on_every_board or trial.reason.key != self.board_keys[w.REASON]:
            self._revise_board(trial, trial.reason, self.faith, False)

    def adopt(self, state: State) -> None:
        """Make this the refreshed position. It has just been revised on every board."""
        for number in range(self.revision_count):
            self.entries[self.revisions[number].index] = self.revisions[number]
        for era in range(w.ERAS):
            board = state.board(era)
            self.homes[era], self.board_keys[era] = board.domain_count, board.key
            for row in range(w.ROWS):
                self.taken[era * w.ROWS + row] = board.taken[row]
        copy_records(self.might.base_boxes, self.might.boxes, state.might.domain_count)
        copy_records(self.faith.base_boxes, self.faith.boxes, state.faith.domain_count)

    def _revise_board(self, trial: State, board: Board, layout: Layout, with_neighbours: bool) -> None:
        first, homes = board.era * ENTRIES + w.SEATS, max(board.domain_count, self.homes[board.era])
        for home in range(1, homes):
            key: Long = board.domains[home].key if home < board.domain_count else 0
            self.changed[home] = key != self.entries[first + home].domain_key
        if board.era != w.REASON:
            self._lay_out(trial, board, layout, homes, with_neighbours)
        began = self.revision_count
        has_grown: bool = False
        for home in range(1, homes):
            if self.changed[home] or (with_neighbours and self._meets_change(board, home, homes, layout)):
                self._describe(trial, board, home, layout)
                has_grown = has_grown or self.entry.growers != self.entries[first + home].growers
        if has_grown:
            self._describe_estates(board.era, homes, began)

    @inline
    def _lay_out(self, trial: State, board: Board, layout: Layout, homes: int, with_neighbours: bool) -> None:
        """Find the surroundings of the changed domains. With neighbours, any tile that moved nearby counts."""
        self.might.look(trial.might)  # Faith's exposure to paradoxes is read from Might
        layout.look(board)
        for row in range(w.ROWS if with_neighbours else 0):
            self.moved[row] = board.taken[row] ^ self.taken[board.era * w.ROWS + row]
            self.moved[row] |= trial.might.taken[row] ^ self.taken[row]
        for home in range(1, homes):
            layout.boxes[home] = layout.base_boxes[home]
            if home >= board.domain_count or not board.domains[home].first:
                layout.boxes[home] = Box(0, 0, 0, 0)
            elif self.changed[home] or (with_neighbours and self._is_disturbed(layout.boxes[home])):
                self.changed[home] = True
                layout.surround(board, home)

    @inline
    def _is_disturbed(self, box: Box) -> bool:
        moved: int = 0
        for row in range(box.first, box.end):
            moved |= self.moved[row]
        return moved & (box.columns | box.columns << 2 | box.columns >> 1) != 0

    @inline
    def _meets_change(self, board: Board, home: int, homes: int, layout: Layout) -> bool:
        """Say whether a domain with a leader could be linked to a changed one, as that is now or as it was."""
        if home >= board.domain_count or not leader_of(board, home):
            return False
        box = layout.boxes[home]
        for other in range(1, homes):
            if not self.changed[other]:
                continue
            was_there: bool = other < self.homes[board.era]
            if may_meet(box, layout.boxes[other]) or (was_there and may_meet(box, layout.base_boxes[other])):
                return True
        return False

    @inline
    def _describe(self, state: State, board: Board, home: int, layout: Layout) -> None:
        self._begin(board.era, w.SEATS + home)
        self.entry.domain_key = board.domains[home].key if home < board.domain_count else 0
        if home >= board.domain_count or not matters(board, home):
            self._file(False)
            return
        self.summary.civil = as_input(board.domains[home].civil)
        self._own(collectors(board, home))
        if board.era == w.REASON:
            self._describe_cubes(board, home)
        else:
            self._describe_links(board, home, layout)
            self._describe_buildings(state, board, home, layout)
            self._describe_room(state, board, home, layout)
        if self.entry.owners >> state.seat & 1:
            self.entry.due, self.entry.hope = takings(board, home), self.summary.ruin_value
        self._file(True)

    @inline
    def _describe_estates(self, era: int, homes: int, revision: int) -> None:
        """Describe each seat's growers. The board's revisions begin with this one, and are in the entries' order."""
        growers: Long = 0
        for index in range(era * ENTRIES + w.SEATS + 1, era * ENTRIES + w.SEATS + homes):
            if revision < self.revision_count and self.revisions[revision].index == index:
                growers = together(growers, self.revisions[revision].growers)
                revision += 1
            elif self.entries[index].growers:
                growers = together(growers, self.entries[index].growers)
        for seat in range(w.SEATS):
            own: int = growers >> 12 * seat & 4095
            if own != self.entries[era * ENTRIES + seat].growers:
                self._begin(era, seat)
                self.entry.growers = own
                self.summary.watchtowers, self.summary.keeps = own & 7, own >> 3 & 7
                self.summary.chapels, self.summary.monasteries = own >> 6 & 7, own >> 9
                self._own(1 << seat)
                self._file(own != 0)

    @inline
    def _begin(self, era: int, place: int) -> None:
        """Start on the `entry` at this place of a board, and on its `summary`."""
        self.summary: Summary = copied(self.blank.summary)
        self.entry = Entry(0, 0, 0, era * ENTRIES + place, era, 0, 0, 0, 0, self.blank.summary)
        self.summary.on_might = era == w.MIGHT
        self.summary.on_faith = era == w.FAITH
        self.summary.on_reason = era == w.REASON

    @inline
    def _own(self, owners: int) -> None:
        self.entry.owners = owners
        if owners:
            seat = self.context.seats[lowest_bit(owners)]
            self.summary.wait = seat.wait
            self.summary.incomes = seat.incomes
            self.summary.turns_to_income = seat.turns_to_income
            self.summary.rival_turns = seat.rival_turns
            self.summary.is_fixed = seat.is_fixed

    @inline
    def _file(self, is_told: bool) -> None:
        if is_told:
            roles = self.entry.due << 16 | self.entry.owners << 8 | self.entry.challengers
            self.entry.key = hash_inputs(roles, self.summary)
        self.revisions[self.revision_count] = self.entry
        self.revisions[self.revision_count].summary = self.summary
        self.revision_count += 1

    @inline
    def _describe_buildings(self, state: State, board: Board, home: int, layout: Layout) -> None:
        leader: int = leader_of(board, home) if self.entry.owners else 0
        slot = board.domains[home].first
        while slot:
            if colour_of(board.tiles[slot].kind) == w.CIVIL:
                self._describe_civil(board, slot, leader, layout)
            elif side_of(board.tiles[slot].kind) < w.LARGE:
                self._describe_grower(state, board, slot, leader, layout)
            slot = board.tiles[slot].next
        if leader:
            tile, power = board.tiles[leader], board.domains[home].power[leading_colour(board.era)]
            self.summary.top = side_of(tile.kind)
            self.summary.backing = as_input(power - board.law.value[tile.kind])
            if self.entry.domain_key == self.entries[self.entry.index].domain_key:
                self.summary.cut = self.entries[self.entry.index].summary.cut
            elif board.domains[home].civil:
                self.summary.cut = as_input(self.cuts.worst(board, leader))
            if board.era == w.FAITH:
                self.summary.top_exposed = self.might.exposure(tile.cell, side_of(tile.kind))
                self.summary.top_is_echo = twin_of(state.might, tile.kind, tile.cell, tile.owner) != 0

    @inline
    def _describe_civil(self, board: Board, slot: int, leader: int, layout: Layout) -> None:
        tile = board.tiles[slot]
        if tile.kind == w.HAMLET and layout.room_to_grow(board, slot, TOWN):
            self.summary.growing_hamlets = as_input(self.summary.growing_hamlets + 1)
        elif tile.kind == TOWN and layout.room_to_grow(board, slot, TOWN + 1):
            self.summary.growing_towns = as_input(self.summary.growing_towns + 1)
        if board.era == w.FAITH and leader and not tile.printed and self.might.exposure(tile.cell, side_of(tile.kind)):
            self.summary.civil_exposed = max(self.summary.civil_exposed, board.law.value[tile.kind])

    @inline
    def _describe_grower(self, state: State, board: Board, slot: int, leader: int, layout: Layout) -> None:
        """Describe a small or medium building that has an owner, and so could be upgraded to take or hold the lead."""
        tile, top, side = board.tiles[slot], board.tiles[leader], side_of(board.tiles[slot].kind)
        is_reserve: bool = leader != 0 and slot != leader and colour_of(tile.kind) == colour_of(top.kind)
        if is_reserve and tile.owner == top.owner:
            self.summary.own_reserve = max(self.summary.own_reserve, side)
        elif is_reserve:
            self.summary.rival_reserve = max(self.summary.rival_reserve, side)
        if not layout.room_to_grow(board, slot, tile.kind + 1):
            return
        self.entry.growers = together(self.entry.growers, one_grower(tile.owner, 2 * colour_of(tile.kind) + side - 1))
        if slot == leader:
            self.summary.fortify_ease = self._upgrade_ease(state, board, slot, tile.kind + 1, layout)
        elif is_reserve and tile.owner != top.owner and side_of(top.kind) < w.LARGE:
            ease = self._upgrade_ease(state, board, slot, top.kind + 1, layout)
            if ease > self.summary.challenger_ease:
                self.summary.challenger_ease, self.entry.challengers = ease, 0
            if ease and ease == self.summary.challenger_ease:
                self.summary.challenger_side = max(self.summary.challenger_side, side)
                self.entry.challengers |= 1 << tile.owner

    @inline
    def _upgrade_ease(self, state: State, board: Board, slot: int, kind: int, layout: Layout) -> int:
        room = layout.room_to_grow(board, slot, kind)
        offer = state.law.terms.offers[tile_offer(board.era, kind, board.tiles[slot].kind)]
        return ease_of(offer.cards + CHEAP - room) if room and state.stock[kind] else 0

    @inline
    def _describe_room(self, state: State, board: Board, home: int, layout: Layout) -> None:
        """Count the sites for civil buildings, and for the next larger building that could lead the domain."""
        prices, side = self.context.prices, min(w.LARGE, self.summary.top + 1)
        kind, box = leading_kind(board.era, side), layout.boxes[home]
        cheap = fair = hamlets = towns = 0
        for row in range(box.first, box.end):
            sites = layout.sites[box.at + side * w.ROWS + row] & ~layout.foreign[side * w.ROWS + row]
            cheap += count_bits(sites & prices.cheap[kind * w.ROWS + row])
            fair += count_bits(sites & prices.fair[kind * w.ROWS + row])
            hamlets += count_bits(layout.sites[box.at + w.ROWS + row] & prices.cheap[w.HAMLET * w.ROWS + row])
            towns += count_bits(layout.sites[box.at + 2 * w.ROWS + row] & prices.cheap[TOWN * w.ROWS + row])
        self.summary.hamlet_sites = hamlets if hamlets < 5 else 5 + (hamlets > 8)
        self.summary.town_sites = min(3, towns)
        if fair and self.summary.top < w.LARGE and state.stock[kind]:
            cards = state.law.terms.offers[tile_offer(board.era, kind, w.NONE)].cards
            count = cheap or fair
            self.summary.outbuild_ease = ease_of(cards + (not cheap))
            self.summary.outbuild_sites = 1 + (count > 1) + (count > 3) + (count > 7)

    @inline
    def _describe_links(self, board: Board, home: int, layout: Layout) -> None:
        own, summary, box = strength_of(board, home), self.summary, layout.boxes[home]
        count: int = 0
        for other in range(1, board.domain_count):  # without a branch, which the processor could not foresee
            self.nearby[count] = other
            count += may_meet(box, layout.boxes[other]) & (other != home)
        layout.clear_foreign()
        for index in range(count):
            other = self.nearby[index]
            near: int = layout.meet(box, layout.boxes[other])
            if not near:
                continue
            civil, theirs = as_input(board.domains[other].civil), strength_of(board, other)
            if not theirs:
                summary.gain_by_one = max(summary.gain_by_one, civil * (near > 3))
                summary.gain_by_three = max(summary.gain_by_three, civil * (near > 1))
            elif self.entry.owners >> board.tiles[leader_of(board, other)].owner & 1:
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
                smaller = own // POWERS - theirs // POWERS
                summary.to_same_size = max(summary.to_same_size, near * (smaller == 0))
                summary.to_one_smaller = max(summary.to_one_smaller, near * (smaller == 1))
        self.summary = summary
        layout.mark_shared(board)

    @inline
    def _describe_cubes(self, board: Board, home: int) -> None:
        cubes = cubes_in(board, home)
        self.entry.challengers = cubes.holders & ~self.entry.owners
        self.summary.lead = cubes.most - cubes.second
        self.summary.most_cubes = cubes.most
        self.summary.sharers = max(0, count_bits(self.entry.owners) - 1)
        self.summary.room = as_input(cubes.room)
        self.summary.paying = as_input(takings(board, home))
        self.summary.ruin_value = as_input(unpaid_ruins(board, home))
        slot = board.domains[home].first
        while slot:
            if colour_of(board.tiles[slot].kind) == w.MILITARY:
                self.summary.military_ruins += board.tiles[slot].ruin
            else:
                self.summary.religious_ruins += board.tiles[slot].ruin
            slot = board.tiles[slot].next


def matters(board: Board, home: int) -> bool:
    """A lone printed hamlet shows only in its neighbours' links, and an idle town on Reason not at all."""
    domain = board.domains[home]
    if board.era == w.REASON:
        return domain.civil > 0 and domain.cubes | domain.top[w.MILITARY] | domain.top[w.RELIGIOUS] != 0
    return domain.first > 0 and (not board.tiles[domain.first].printed or board.tiles[domain.first].next > 0)


@inline
def may_meet(one: Box, other: Box) -> bool:
    return (one.columns & other.columns != 0) & (one.first < other.end) & (other.first < one.end)


def one_grower(seat: int, kind: int) -> Long:
    return one_cube(0) << 12 * seat + 3 * kind


def together(growers: Long, more: Long) -> Long:
    """Each count stops at 7, or it would spill into its neighbour."""
    fours: Long = 0o44444444444444444444
    low: Long = (growers & ~fours) + (more & ~fours)
    spilled: Long = (growers & more | (growers | more) & low) & fours
    return low | (growers | more) & fours | spilled >> 1 | spilled >> 2


@inline
def ease_of(cards: int) -> int:
    return max(0, 8 - cards)
