# compiled
"""A best-first search of sequences of moves. It groups them by their cards, so one search serves every hand."""

from chronosim.bots.candidates.move import MOST_MOVES, cards_for, needs_of
from chronosim.bots.candidates.routes import follow
from chronosim.bots.evaluators.evaluator import ECU
from chronosim.bots.search.trials import HOPELESS, Trials
from chronosim.bots.search.uses import Option, Uses, touched
from chronosim.engine import words as w
from chronosim.engine.bits import (
    Char,
    Long,
    Short,
    array,
    copied,
    count_cards,
    era_in,
    inline,
    records,
    struct,
    verb_in,
    zeros,
)
from chronosim.engine.pawns import cards_left, play_through_pawns
from chronosim.engine.state import State

PLAIN, ON_REASON, DEMOLISHING, ENDINGS = range(4)  # the kind of a line's last move
FEWEST_IN_GROUP, MOST_IN_GROUP = 3, 16  # room for lines, which grows with the width
MOST_GROUPS = 2048
MOST_LINES = 16384
GROUP_KEYS = (w.CARD_BITS + 1) * w.MOST_CARDS * ENDINGS
MOST_BEHIND = 3 * ECU  # how far behind a line may be and still be followed
SURCHARGE_MARGIN = ECU // 4  # how far a line that pays a surcharge must be ahead of those that pay none
RANK_PENALTY = 7 * ECU // 10  # counts against a line for each better one in its group
SPARE_CARDS_SHARE = 200  # how much of the best use of a line's spare cards counts for its priority, in 256ths


@struct
class Line:
    """A sequence of moves, as its last one and the line before that. Line 0 is the empty one."""

    worth: Long = 0
    promise: Long = 0  # its worth, plus the evaluator's hope
    priority: Long = 0  # its promise plus what its spare cards should add; HOPELESS if followed or out of cards
    key: Long = 0  # the same in whatever order its moves are made
    domains: Long = 0  # a bit for each that its last move touches
    parent: int = 0
    action: int = 0
    backer: int = 0
    link: int = 0
    needs: Short = 0  # the cards that must be of their own colour
    surcharge: Char = 0  # the further cards, of any colour
    route: Char = 0
    ending: Char = 0


@struct
class Group:
    """The most promising lines, best first, of those with the same cards and the same kind of ending."""

    key: int = 0
    count: int = 0
    lines: list[int] = array(MOST_IN_GROUP)


class Lines:
    def __init__(self, trials: Trials) -> None:
        self.group_of = zeros(GROUP_KEYS, Short)
        self.groups, self.lines = records(Group, MOST_GROUPS), records(Line, MOST_LINES)
        self.trials = trials
        self.reached = State(self.trials.trial.law)
        self.uses = Uses()
        self.domains = zeros(MOST_MOVES, Long)  # those that each candidate touches

    def search(self, root: State, hand: int, cards: int, width: int) -> None:
        """Search with `cards` cards, at most as many of a colour as `hand` has. Width 0 looks at single moves only."""
        self.root, self.hand, self.cards, self.width = root, hand, cards, width
        self.count, self.group_count = 1, 0
        self.lines[0] = Line(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0)
        self._expand(0)
        for _followed in range(width):
            line = self._most_promising()
            if not line:
                break
            self._expand(line)

    def _most_promising(self) -> int:
        """Return the line with the best priority, or 0 if none is worth following."""
        best, best_priority = 0, HOPELESS // 2
        for group in range(self.group_count):
            for rank in range(self.groups[group].count):
                line = self.groups[group].lines[rank]
                priority = self.lines[line].priority - RANK_PENALTY * rank
                if priority > best_priority and self._is_worth_following(group, self.lines[line]):
                    best, best_priority = line, priority
        return best

    def _is_worth_following(self, group: int, line: Line) -> bool:
        """Is the line close to the best of its kind, and does any surcharge that it pays buy something?"""
        plain = self._best_plain_promise(line.needs)
        if line.surcharge and line.promise < plain + SURCHARGE_MARGIN:
            return False
        if line.ending == ON_REASON:
            return line.promise + MOST_BEHIND >= max(plain, self.lines[0].worth)
        return line.promise + MOST_BEHIND >= self._promise(group, 0)

    @inline
    def _promise(self, group: int, rank: int) -> Long:
        return self.lines[self.groups[group].lines[rank]].promise

    @inline
    def _has_group(self, key: int) -> bool:
        """`group_of` is never cleared, so an entry counts only if its group agrees."""
        return self.group_of[key] < self.group_count and self.groups[self.group_of[key]].key == key

    @inline
    def _best_plain_promise(self, needs: int) -> Long:
        key = group_key(needs, 0, PLAIN)
        if not self._has_group(key):
            return HOPELESS
        return self._promise(self.group_of[key], 0)

    def _expand(self, line: int) -> None:
        trials, before = self.trials, self.lines[line]
        self.replay(line)
        left = self.cards - count_cards(before.needs) - before.surcharge
        trials.weigh(self.reached, self.hand - before.needs, left)
        self.lines[line].worth, self.lines[line].priority = trials.stop_worth, HOPELESS
        self.uses.begin(True)
        for index in range(trials.candidates.count):
            move = trials.candidates.moves[index]
            self.domains[index] = touched(self.reached, move.action) | touched(self.reached, move.link)
            self.uses.add(Option(trials.outcomes[index].gain, self.domains[index], 0, needs_of(move), cards_for(move)))
        for index in range(trials.candidates.count):
            has_room: bool = self.count < MOST_LINES and self.group_count < MOST_GROUPS
            if has_room and trials.outcomes[index].gain > HOPELESS // 2:
                self._extend(line, index, min(left, cards_left(self.reached)))

    @inline
    def _extend(self, parent: int, index: int, cards: int) -> None:
        """Insert the line that adds this candidate to `parent`. `cards` is how many can be played after the parent."""
        move, outcome = self.trials.candidates.moves[index], self.trials.outcomes[index]
        line = copied(self.lines[parent])
        line.parent, line.route, line.domains = parent, outcome.route, self.domains[index]
        line.action, line.backer, line.link = move.action, move.backer, move.link
        line.key ^= move.key
        line.needs += needs_of(move)
        line.surcharge += move.surcharge
        line.worth += outcome.gain - (move.luck & 1)
        line.promise = line.worth + outcome.hope
        spare: int = cards - cards_for(move)
        if spare and self.width:
            use = self.uses.after(line.domains, self.hand - line.needs, spare)
            line.priority = line.promise + (use.gain * SPARE_CARDS_SHARE >> 8)
        line.ending = PLAIN
        if era_in(move.action) == w.REASON:
            line.ending = ON_REASON
        elif verb_in(move.action) == w.DEMOLISH and spare:
            line.ending = DEMOLISHING
        self._insert(self._group(group_key(line.needs, line.surcharge, line.ending)), line)

    @inline
    def _group(self, key: int) -> int:
        if not self._has_group(key):
            self.group_of[key] = group = self.group_count
            self.groups[group].key, self.groups[group].count = key, 0
            self.group_count += 1
        return self.group_of[key]

    @inline
    def _insert(self, group: int, line: Line) -> None:
        """Insert a line into its group by rank. It replaces a worse line that has the same moves in another order."""
        count, room = self.groups[group].count, min(MOST_IN_GROUP, FEWEST_IN_GROUP + self.width // 3)
        if count == room and line.promise <= self._promise(group, count - 1):
            return
        place: int = 0
        while place < count and self.lines[self.groups[group].lines[place]].key != line.key:
            place += 1
        if place < count and line.promise <= self._promise(group, place):
            return
        place = min(place, room - 1)
        self.groups[group].count = max(count, place + 1)
        while place and line.promise > self._promise(group, place - 1):
            self.groups[group].lines[place] = self.groups[group].lines[place - 1]
            place -= 1
        self.groups[group].lines[place] = self.count
        self.lines[self.count] = line
        self.count += 1

    def replay(self, line: int) -> None:
        """Bring `reached` to the end of a line. No card is spent, since the line may be for an imagined hand."""
        state = self.reached
        if not line:
            state.copy_from(self.root)
            state.clear_tally()
            return
        last, before = self.lines[line], self.lines[self.lines[line].parent]
        self.replay(last.parent)
        follow(state, era_in(last.action), last.route)
        cards = count_cards(last.needs - before.needs) + last.surcharge - before.surcharge
        play_through_pawns(state, era_in(last.action), cards)
        self.trials.make(state, last.action)
        self.trials.make(state, last.backer)
        self.trials.make(state, last.link)


def group_key(needs: int, surcharge: int, ending: int) -> int:
    return (ENDINGS * surcharge + ending) << 12 | needs
