# compiled
"""A best-first search of whole turns. They are grouped by the cards that they use, so it serves every hand at once."""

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

PLAIN, ON_REASON, DEMOLISHING, ENDINGS = range(4)  # how a line ends
WIDEST = 16
MOST_GROUPS = 2048
MOST_LINES = 16384
GROUP_KEYS = 4096 * w.MOST_CARDS * ENDINGS
SLACK = 3 * ECU  # how far behind a line may be and still be followed
SAMENESS = 7 * ECU // 10  # counts against a line for each better one in its group
PROSPECT = 200  # how much of the best use of a line's spare cards counts for its priority, in 256ths


@struct
class Line:
    """A sequence of moves, as its last one and the line before that. Line 0 is the empty one."""

    worth: Long = 0
    promise: Long = 0  # its worth, plus the evaluator's hope
    priority: Long = 0  # its promise with what its spare cards should add, or HOPELESS once it has been followed
    key: Long = 0  # the same in whatever order its moves are made
    domains: Long = 0  # a bit for each that its last move touches
    parent: int = 0
    action: int = 0
    backer: int = 0
    link: int = 0
    needs: Short = 0  # the cards that must be of their own colour
    wild: Char = 0  # and how many more, of any
    route: Char = 0


@struct
class Group:
    """The most promising lines, best first, of those with the same cards and the same kind of ending."""

    needs: int = 0
    wild: int = 0
    ending: int = 0
    count: int = 0
    lines: list[int] = array(WIDEST)


class Lines:
    def __init__(self, trials: Trials) -> None:
        self.visited, self.group_of = zeros(GROUP_KEYS), zeros(GROUP_KEYS, Short)
        self.groups, self.lines = records(Group, MOST_GROUPS), records(Line, MOST_LINES)
        self.trials = trials
        self.reached = State(self.trials.trial.law)
        self.uses = Uses()
        self.domains = zeros(MOST_MOVES, Long)  # those that each candidate touches
        self.visit = 0

    def search(self, root: State, hand: int, cards: int, width: int) -> None:
        """Search with `cards` cards, at most as many of a colour as `hand` has. Width 0 looks at single moves only."""
        self.root, self.hand, self.cards, self.width = root, hand, cards, width
        self.visit += 1
        self.count, self.group_count = 1, 0
        self.lines[0] = Line(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0)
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
                priority = self.lines[line].priority - SAMENESS * rank
                if priority > best_priority and self._is_in_the_running(group, line):
                    best, best_priority = line, priority
        return best

    def _is_in_the_running(self, group: int, line: int) -> bool:
        """A surcharge must buy something that the same cards can't get without it."""
        promise, plain = self.lines[line].promise, self._best_promise(self.groups[group].needs)
        if self.groups[group].wild and promise < plain + ECU // 4:
            return False
        if self.groups[group].ending == ON_REASON:
            return promise + SLACK >= max(plain, self.lines[0].worth)
        return promise + SLACK >= self.lines[self.groups[group].lines[0]].promise

    @inline
    def _best_promise(self, needs: int) -> Long:
        key = group_key(needs, 0, PLAIN)
        if self.visited[key] != self.visit:
            return HOPELESS
        return self.lines[self.groups[self.group_of[key]].lines[0]].promise

    def _expand(self, line: int) -> None:
        trials, before = self.trials, self.lines[line]
        self.replay(line)
        left = self.cards - count_cards(before.needs) - before.wild
        trials.weigh(self.reached, self.hand - before.needs, left)
        self.lines[line].worth, self.lines[line].priority = trials.standing, HOPELESS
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
        """Enter the line that adds this candidate to its parent, after which so many cards could be played."""
        move, outcome = self.trials.candidates.moves[index], self.trials.outcomes[index]
        line = copied(self.lines[parent])
        line.parent, line.route, line.domains = parent, outcome.route, self.domains[index]
        line.action, line.backer, line.link = move.action, move.backer, move.link
        line.key ^= move.key
        line.needs += needs_of(move)
        line.wild += move.surcharge
        line.worth += outcome.gain - (move.luck & 1)
        line.promise = line.worth + outcome.hope
        spare: int = cards - cards_for(move)
        if spare and self.width:
            use = self.uses.after(line.domains, self.hand - line.needs, spare)
            line.priority = line.promise + (use.gain * PROSPECT >> 8)
        ending: int = PLAIN
        if era_in(move.action) == w.REASON:
            ending = ON_REASON
        elif verb_in(move.action) == w.DEMOLISH and spare:
            ending = DEMOLISHING
        self._enter(self._group(line.needs, line.wild, ending), line)

    @inline
    def _group(self, needs: int, wild: int, ending: int) -> int:
        key = group_key(needs, wild, ending)
        if self.visited[key] != self.visit:
            group = self.group_count
            self.visited[key], self.group_of[key] = self.visit, group
            self.groups[group].needs, self.groups[group].wild = needs, wild
            self.groups[group].ending, self.groups[group].count = ending, 0
            self.group_count += 1
        return self.group_of[key]

    @inline
    def _enter(self, group: int, line: Line) -> None:
        """Insert a line into its group by rank. It replaces a worse line that has the same moves in another order."""
        count, room = self.groups[group].count, min(WIDEST, 3 + self.width // 3)
        if count == room and line.promise <= self.lines[self.groups[group].lines[count - 1]].promise:
            return
        place: int = 0
        while place < count and self.lines[self.groups[group].lines[place]].key != line.key:
            place += 1
        if place < count and line.promise <= self.lines[self.groups[group].lines[place]].promise:
            return
        place = min(place, room - 1)
        self.groups[group].count = max(count, place + 1)
        while place and line.promise > self.lines[self.groups[group].lines[place - 1]].promise:
            self.groups[group].lines[place] = self.groups[group].lines[place - 1]
            place -= 1
        self.groups[group].lines[place] = self.count
        self.lines[self.count] = line
        self.count += 1

    def replay(self, line: int) -> None:
        """Bring `reached` to the end of a line. No card leaves the hand, which need not be the one searched for."""
        state = self.reached
        if not line:
            state.copy_from(self.root)
            state.clear_tally()
            return
        last, before = self.lines[line], self.lines[self.lines[line].parent]
        self.replay(last.parent)
        follow(state, era_in(last.action), last.route)
        play_through_pawns(state, era_in(last.action), count_cards(last.needs - before.needs) + last.wild - before.wild)
        self.trials.make(state, last.action)
        self.trials.make(state, last.backer)
        self.trials.make(state, last.link)


def group_key(needs: int, wild: int, ending: int) -> int:
    return (ENDINGS * wild + ending) << 12 | needs
