"""What the deciding seat may do, with any travel that it takes, and what a move would cost and set off."""

from collections import Counter
from functools import cached_property
from string import ascii_lowercase
from typing import Any, NamedTuple

from chronosim.engine import Action, Game, IllegalAction, read_action, with_nearest_moves, without_surcharge
from chronosim.play.moments import after, reveals_in, seen_by, tried
from chronosim.report import SIDE_OF, Area, area_of, frame_of
from chronosim.rules import ERAS
from chronosim.strategies import View

SITELESS = {"", "exchange", "swap", "travel", "end"}  # the tools that are not pointed at a board, and no tool
IMPLIED_BOARDS = {verb: Action(f"{verb} a1").era for verb in ("populate", "renovate")}  # their notation names none


class Offer(NamedTuple):
    travels: list[Action]  # the fewest that let the player act here
    ways: list[Action]  # one for each way to pay the surcharge
    pays: bool = False  # the player's incomes rise


class Choices:
    """A tool is what a person picks first: a kind of building, or any other verb."""

    def __init__(self, game: Game) -> None:
        self.seat = game.actor
        self.game = seen_by(game, self.seat).without_dice()  # a preview must not show a made-up throw
        # The game as it is, and after each way to bring one or more pawns to a board.
        self.routes: list[tuple[list[Action], Game]] = [([], self.game)]
        self.offers: dict[str, dict[str, Offer]] = {}  # by tool, and by the text without its surcharge
        income = sum(game.income(era)[self.seat] for era in ERAS)
        for travels, there in self.routes:
            rises = View(there, self.seat, 0).look_ahead().income[:, self.seat].sum(axis=1) > income
            for action, pays in zip(there.legal_actions(), rises.tolist(), strict=True):
                if travels and action.era != travels[0].era:
                    continue
                if action.verb == "travel":
                    self.routes.append(([*travels, action], after(there, action)))
                if action.at or not travels:
                    offers = self.offers.setdefault(action.kind or action.verb, {})
                    offer = offers.setdefault(without_surcharge(action), Offer(travels, [], pays and not there.tie))
                    if offer.travels is travels:
                        offer.ways.append(action)
        self.can_play = bool(self.offers.keys() - SITELESS)  # a card, on some site

    @cached_property
    def endings(self) -> dict[str, int]:
        """What the seat would gain by ending its turn, by the travels that come first. A tie forbids ending."""
        ends = {", ".join(map(str, way)): game if game.tie else after(game, Action("end")) for way, game in self.routes}
        return {travels: game.ecus[self.seat] - self.game.ecus[self.seat] for travels, game in ends.items()}

    def spots(self, tool: str) -> list[tuple[Area | None, str]]:
        """Each site of a tool, with its classes in table.css."""
        spots = []
        for travels, (action, *_), pays in self.offers.get(tool, {}).values():
            area = area_of(action, after(self.game, action) if tool == "shrink" else self.game)
            spots.append((area, f"{action.verb} {'pays' if pays else 'far' if travels else 'near'}"))
        return spots

    def aimed_at(self, tool: str, board: int, x: float, y: float) -> tuple[str, Area | None]:
        """The move that puts a tool on a point of a board, and its area. Off the offered sites it will be refused."""
        era, rows = ERAS[board], self.game.rules.map.rows
        if IMPLIED_BOARDS.get(tool, era) != era:
            return "", None
        smaller = tool == "shrink" and tool in self.offers and self.spots(tool)[0][0]
        side = smaller.side if smaller else SIDE_OF.get(tool, 1)
        column, row = (
            max(0, min(size - side, round(at - side / 2))) for at, size in ((x, len(rows[0])), (y, len(rows)))
        )
        cell, area, verb = f"{ascii_lowercase[column]}{row + 1}", Area(board, column, row, side), "build"
        for tile in frame_of(tried(self.game, []))["tiles"].values():
            _, left, top, size = tile["area"]
            if tile["era"] == era and left - side < column < left + size and top - side < row < top + size:
                if tool not in (*SIDE_OF, "shrink"):
                    cell, area = tile["at"], tile["area"]
                elif side > 1:
                    verb = "upgrade"
        if tool not in SIDE_OF:
            return f"{tool} {era} {cell}", area
        place = f"{era} {tool} {cell}"
        return next((text for text in self.offers.get(tool, ()) if text.endswith(place)), f"{verb} {place}"), area

    def preview(self, text: str) -> dict[str, Any]:
        """The move that the text asks for, made whole with its travel and surcharge. Raises IllegalAction if none."""
        try:
            action = read_action(text)
            offer = self.offers.get(action.kind or action.verb, {}).get(without_surcharge(action))
            if offer is None or (action.cards and action not in offer.ways):
                after(self.game, self._with_surcharge(action))  # the engine says what is wrong, if anything
                offer = Offer([], [action])
        except IllegalAction as error:
            raise with_nearest_moves(error, text, [self.game]) from None
        line = [*offer.travels, action if action.cards else offer.ways[0]]
        moments = tried(self.game, line)
        if revealing := reveals_in(moments):  # a travel that throws dice is a move of its own
            del line[revealing[0] :], moments[revealing[0] + 1 :]
        prices = [moment.game.price(each) for moment, each in zip(moments, line, strict=False)]
        pays, last = sum(ecus for _, _, ecus in prices), moments[-1].game
        earns = last.ecus[self.seat] - self.game.ecus[self.seat] + pays
        return {
            "move": ", ".join(map(str, line)),
            "ways": [str(way) for way in offer.ways if line[-1].kind and offer.ways[1:]],  # to pay the surcharge
            "cards": prices[-1][0],
            "pays": pays - min(earns, 0),  # with any fine
            "earns": max(earns, 0),
            "incomes": [
                ("income", f"Seat {owner}'s income on {era.title()} goes from {old} to {new}.", None)
                for era in ERAS
                for owner, (old, new) in enumerate(zip(self.game.income(era), last.income(era), strict=True))
                if old != new and not last.tie
            ],
            "frame": frame_of(moments) | {"hands": None},
            "tie": bool(last.tie),
            "dice": last.throws > self.game.throws,
            "final": bool(revealing),
        }

    def _with_surcharge(self, action: Action) -> Action:
        """Name cards for the surcharge, so that the engine objects to what is really wrong."""
        if not action.kind or action.cards:
            return action
        cards, surcharge, _ = self.game.price(action)
        spare = "".join((Counter(self.game.hands[self.seat]) - Counter(cards)).elements())
        return read_action(f"{action} {spare.ljust(surcharge, 'C')[: min(surcharge, 8)]}")
