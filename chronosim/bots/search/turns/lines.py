"""A beam of whole turns, grouped by the cards that they use. So one search serves every hand that could play them."""

from chronosim.bots.candidates.routes import follow
from chronosim.bots.evaluators.evaluator import ECU
from chronosim.bots.search.trials import HOPELESS, Trials
from chronosim.engine import words as w
from chronosim.engine.bits import (
    Char,
    Long,
    Short,
    array,
    count_cards,
    era_in,
    one_card,
    records,
    struct,
    verb_in,
    zeros,
)
from chronosim.engine.pawns import cards_left, play_through_pawns
from chronosim.engine.state import State
from chronosim.engine.turn import take_effect

PLAIN, ON_REASON, DEMOLISHING, ENDINGS = range(4)  # how a line ends
WIDEST = 16
MOST_GROUPS = 2048
MOST_LINES = 16384
GROUP_KEYS = 4096 * w.MOST_CARDS * ENDINGS
SLACK = 3 * ECU  # how far behind a line may be and still be followed
SAMENESS = ECU // 8  # counts against a line for each better one in its group
CLEARING = 3 * ECU // 2  # the hope of a demolition, which makes room; a narrow beam has less to spend on it


@struct
class Line:
    """A sequence of moves, as its last one and the line before that. Line 0 is the empty one."""

    worth: Long = 0
    promise: Long = 0  # its worth with its hope
    sign: Long = 0  # the same in whatever order its moves are made
    parent: int = 0
    action: int = 0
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
    followed: int = 0
    lines: list[int] = array(WIDEST)


class Lines:
    def __init__(self, trials: Trials) -> None:
        if not w.COMPILED:
            self.visited, self.group_of = zeros(GROUP_KEYS), zeros(GROUP_KEYS)
            self.groups, self.lines = records(Group), records(Line)
        self.trials = trials
        self.reached = State(self.trials.trial.law)
        self.visit = 0

    def search(self, root: State, hand: int, cards: int, width: int) -> None:
        """With `cards` cards, at most as many of a colour as `hand` has. Width 0 looks at single moves only."""
        self.root, self.hand, self.cards, self.width = root, hand, cards, width
        self.visit += 1
        self.count, self.group_count = 1, 0
        self.lines[0] = Line(0, 0, 0, 0, 0, 0, 0, 0, 0)
        self._expand(0)
        for level in range(1, min(cards, cards_left(root)) if width else 0):
            budget = width
            while budget and self._expand_best(level):
                budget -= 1

    def _expand_best(self, level: int) -> bool:
        """Follow the most promising line of so many cards that has not been followed, if there is one."""
        best, best_promise = w.NONE, HOPELESS
        for group in range(self.group_count):
            if count_cards(self.groups[group].needs) + self.groups[group].wild != level:
                continue
            rank = self.groups[group].followed
            if rank < self.groups[group].count and self._is_in_the_running(group, self.groups[group].lines[rank]):
                promise = self.lines[self.groups[group].lines[rank]].promise - SAMENESS * rank
                if promise > best_promise:
                    best, best_promise = group, promise
        if best == w.NONE:
            return False
        self._expand(self.groups[best].lines[self.groups[best].followed])
        self.groups[best].followed += 1
        return True

    def _is_in_the_running(self, group: int, line: int) -> bool:
        """A surcharge must buy something that the same cards can't get without it."""
        promise, plain = self.lines[line].promise, self._best_promise(self.groups[group].needs)
        if self.groups[group].wild and promise < plain + ECU // 4:
            return False
        if self.groups[group].ending == ON_REASON:
            return promise + SLACK >= max(plain, self.lines[0].worth)
        return promise + SLACK >= self.lines[self.groups[group].lines[0]].promise

    def _best_promise(self, needs: int) -> int:
        key = group_key(needs, 0, PLAIN)
        return (
            self.lines[self.groups[self.group_of[key]].lines[0]].promise
            if self.visited[key] == self.visit
            else HOPELESS
        )

    def _expand(self, line: int) -> None:
        trials, before = self.trials, self.lines[line]
        self.replay(line)
        left = self.cards - count_cards(before.needs) - before.wild
        trials.weigh(self.reached, self.hand - before.needs, left)
        self.lines[line].worth = trials.standing
        for index in range(trials.candidates.count):
            move, outcome = trials.candidates.moves[index], trials.outcomes[index]
            if outcome.gain < HOPELESS // 2 or self.count == MOST_LINES or self.group_count == MOST_GROUPS:
                continue
            needs = before.needs + move.cards * one_card(move.colour) + move.link_cards * one_card(w.CIVIL)
            wild, sign = before.wild + move.surcharge, before.sign ^ move.sign
            worth = promise = trials.standing + outcome.gain - (move.luck & 1)
            ending = PLAIN
            if era_in(move.action) == w.REASON:
                ending = ON_REASON
                promise += outcome.hope >> 1 if left > move.cards else 0
            elif verb_in(move.action) == w.DEMOLISH and left > move.cards:
                ending = DEMOLISHING
                promise += min(CLEARING, self.width * ECU // 6)
            after = Line(worth, promise, sign, line, move.action, move.link, needs, wild, outcome.route)
            self._enter(self._group(needs, wild, ending), after)

    def _group(self, needs: int, wild: int, ending: int) -> int:
        key = group_key(needs, wild, ending)
        if self.visited[key] != self.visit:
            group = self.group_count
            self.visited[key], self.group_of[key] = self.visit, group
            self.groups[group].needs, self.groups[group].wild = needs, wild
            self.groups[group].ending, self.groups[group].count, self.groups[group].followed = ending, 0, 0
            self.group_count += 1
        return self.group_of[key]

    def _enter(self, group: int, line: Line) -> None:
        """Put a line in its place in a group, if it has one, and in the place of the same moves in another order."""
        count, room = self.groups[group].count, min(WIDEST, 3 + self.width)
        if count == room and line.promise <= self.lines[self.groups[group].lines[count - 1]].promise:
            return
        place = 0
        while place < count and self.lines[self.groups[group].lines[place]].sign != line.sign:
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
            return
        last, before = self.lines[line], self.lines[self.lines[line].parent]
        self.replay(last.parent)
        follow(state, era_in(last.action), last.route)
        play_through_pawns(state, era_in(last.action), count_cards(last.needs - before.needs) + last.wild - before.wild)
        for step in range(2 if last.link else 1):
            take_effect(state, last.link if step else last.action)
            if state.asked != w.NONE:
                self.trials.begin(self.root)
                self.trials.settle(state)


def group_key(needs: int, wild: int, ending: int) -> int:
    return (ENDINGS * wild + ending) << 12 | needs
