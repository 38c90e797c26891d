"""A beam of whole turns, grouped by the cards that they use. So one search serves every hand that could play them."""

from chronosim.bots.candidates.routes import follow
from chronosim.bots.evaluators.evaluator import ECU
from chronosim.bots.search.trials import HOPELESS, Trials
from chronosim.engine import words as w
from chronosim.engine.bits import Char, Long, Short, array, count_cards, era_in, one_card, records, struct, zeros
from chronosim.engine.pawns import cards_left, play_through_pawns
from chronosim.engine.state import State
from chronosim.engine.turn import take_effect

WIDEST = 16
MOST_GROUPS = 2048
MOST_LINES = 16384
GROUP_KEYS = 4096 * w.MOST_CARDS * 2
SLACK = 3 * ECU  # how far behind a line may be and still be followed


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
    followed: Char = 0


@struct
class Group:
    """The most promising lines, best first, of those with the same cards that do or don't end on Reason."""

    needs: int = 0
    wild: int = 0
    on_reason: int = 0
    count: int = 0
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
        self.lines[0] = Line(0, 0, 0, 0, 0, 0, 0, 0, 0, 0)
        self._expand(0)
        for level in range(1, min(cards, cards_left(root)) if width else 0):
            self._expand_level(level)

    def _expand_level(self, level: int) -> None:
        """Follow `width` lines: the best of each group, in order of promise, then the second of each, and so on."""
        budget = self.width
        for rank in range(WIDEST):
            while budget and self._expand_best(level, rank):
                budget -= 1

    def _expand_best(self, level: int, rank: int) -> bool:
        best = 0
        for group in range(self.group_count):
            if (
                rank < self.groups[group].count
                and count_cards(self.groups[group].needs) + self.groups[group].wild == level
            ):
                line = self.groups[group].lines[rank]
                is_better = not best or self.lines[line].promise > self.lines[best].promise
                if is_better and not self.lines[line].followed and self._is_in_the_running(group, line):
                    best = line
        if best:
            self.lines[best].followed = True
            self._expand(best)
        return best != 0

    def _is_in_the_running(self, group: int, line: int) -> bool:
        """A surcharge must buy something that the same cards can't get without it."""
        promise, plain = self.lines[line].promise, self._best_promise(self.groups[group].needs)
        if self.groups[group].wild and promise < plain + ECU // 4:
            return False
        if self.groups[group].on_reason:
            return promise + SLACK >= max(plain, self.lines[0].worth)
        return promise + SLACK >= self.lines[self.groups[group].lines[0]].promise

    def _best_promise(self, needs: int) -> int:
        key = group_key(needs, 0, 0)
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
            wild, on_reason = before.wild + move.surcharge, era_in(move.action) == w.REASON
            worth = trials.standing + outcome.gain - (move.luck & 1)
            hope = outcome.hope >> 1 if on_reason and left > move.cards else 0
            after = Line(
                worth,
                worth + hope,
                before.sign ^ move.sign,
                line,
                move.action,
                move.link,
                needs,
                wild,
                outcome.route,
                0,
            )
            self._enter(self._group(needs, wild, on_reason), after)

    def _group(self, needs: int, wild: int, on_reason: int) -> int:
        key = group_key(needs, wild, on_reason)
        if self.visited[key] != self.visit:
            group = self.group_count
            self.visited[key], self.group_of[key] = self.visit, group
            self.groups[group].needs, self.groups[group].wild = needs, wild
            self.groups[group].on_reason, self.groups[group].count = on_reason, 0
            self.group_count += 1
        return self.group_of[key]

    def _enter(self, group: int, line: Line) -> None:
        """Put a line in its place in a group, if it has one, and in the place of the same moves in another order."""
        count, room = self.groups[group].count, min(WIDEST, 3 + self.width // 3)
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


def group_key(needs: int, wild: int, on_reason: int) -> int:
    return (2 * wild + on_reason) << 12 | needs
