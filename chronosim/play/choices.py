"""What the deciding seat may do, with any travel that it takes, and what a move would cost and set off."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from chronosim.engine import Action, Game, IllegalAction, read_action, with_nearest_moves
from chronosim.play.moments import following, reveals_in, seen_by, tried
from chronosim.report import frames_of
from chronosim.rules import ERAS
from chronosim.strategies import View

IMPLIED_BOARDS = {verb: Action(f"{verb} a1").era for verb in ("populate", "renovate")}  # their notation names none


@dataclass(frozen=True)
class Site:
    travels: list[Action]  # the fewest that let the player act here
    actions: list[Action]  # one for each way to pay the surcharge
    pays: bool  # the player's incomes rise


class Choices:
    def __init__(self, game: Game) -> None:
        self.game = seen_by(game, game.actor).without_dice()  # a preview must not show a made-up throw

    @cached_property
    def sites(self) -> dict[str, Site]:
        """Every action that names a cell, here or after a travel, by its text without the surcharge."""
        sites: dict[str, Site] = {}
        seat = self.game.actor
        income = sum(self.game.income(era)[seat] for era in ERAS)
        for travels, game in self.routes:
            rises = View(game, seat, 0).look_ahead().income[:, seat].sum(axis=1) > income
            for action, pays in zip(game.legal_actions(), rises.tolist(), strict=True):
                if action.at and (not travels or action.era == travels[-1].era):
                    site = sites.setdefault(_bare(action), Site(travels, [], pays and not game.tie))
                    if site.travels is travels:
                        site.actions.append(action)
        return sites

    @cached_property
    def routes(self) -> list[tuple[list[Action], Game]]:
        """The game as it is, and after each way to bring one or more pawns to a board."""
        routes: list[tuple[list[Action], Game]] = [([], self.game)]
        for travels, game in routes:
            for action in game.legal_actions():
                if action.verb == "travel" and (not travels or action.era == travels[0].era):
                    routes.append(([*travels, action], following(game, action).game))
        return routes

    def offered(self) -> dict[str, Any]:
        """For the page: the sites by tool and board, the moves that have no site, and what ending the turn collects."""
        tools: dict[str, dict[str | None, dict[str | None, tuple[str, int, bool]]]] = {}
        for site in self.sites.values():
            action = site.actions[0]
            board = tools.setdefault(action.kind or action.verb, {}).setdefault(action.era, {})
            board[action.at] = action.verb, len(site.travels), site.pays
        others: dict[str, list[str]] = {}
        for action in self.game.legal_actions():
            if not action.at:
                others.setdefault(action.verb, []).append(str(action))
        endings = [(travels, self._gain_by_ending(game)) for travels, game in self.routes]
        collects, (travels, most) = endings[0][1], max(endings, key=lambda ending: ending[1])
        richer = {"move": ", ".join(map(str, travels)), "gain": most - collects} if travels else None
        return {
            "sites": tools,
            "others": others,
            "collects": collects,
            "richer": richer,
            "tie": self.game.tie,
            "boards": IMPLIED_BOARDS,
            "shrunk": self._shrunk_kind() if "shrink" in tools else None,
        }

    def _shrunk_kind(self) -> str:
        """The kind of the smaller tile that the seat is asked to place."""
        action = self.game.legal_actions()[0]
        buildings = following(self.game, action).game.position()["buildings"]
        return str(next(each["kind"] for each in buildings if (each["era"], each["at"]) == (action.era, action.at)))

    def _gain_by_ending(self, game: Game) -> int:
        seat = self.game.actor
        return 0 if game.tie else following(game, Action("end")).game.ecus[seat] - self.game.ecus[seat]

    def preview(self, text: str) -> dict[str, Any]:
        """The move that the text asks for, made whole with its travel and surcharge. Raises IllegalAction if none."""
        try:
            line, ways = self._completed(read_action(text))
        except IllegalAction as error:
            raise with_nearest_moves(error, text, [self.game]) from None
        seat, moments = self.game.actor, tried(self.game, line)
        if revealing := reveals_in(moments):  # a travel that throws dice is a move of its own
            ways = ways if revealing[0] == len(line) else []
            del line[revealing[0] :], moments[revealing[0] + 1 :]
        prices = [moment.game.price(action) for moment, action in zip(moments, line, strict=False)]
        pays = sum(ecus for _, _, ecus in prices)
        return {
            "move": ", ".join(map(str, line)),
            "verb": line[-1].verb,
            "ways": {way.cards: str(way) for way in ways if way.cards},
            "cards": prices[-1][0],
            "surcharge": line[-1].cards if ways else "",
            "pays": pays,
            "earns": moments[-1].game.ecus[seat] - self.game.ecus[seat] + pays,
            "frames": frames_of(moments)[1:],
            "tie": bool(moments[-1].game.tie),
            "dice": moments[-1].game.throws > self.game.throws,
            "final": bool(revealing),
        }

    def _completed(self, action: Action) -> tuple[list[Action], list[Action]]:
        """The line of actions that makes the move, and the ways to pay for it."""
        site = self.sites.get(_bare(action))
        if site is None or (action.cards and action not in site.actions):
            following(self.game, self._with_surcharge(action))  # the engine says what is wrong, if anything
            return [action], []
        return [*site.travels, action if action.cards else site.actions[0]], site.actions

    def _with_surcharge(self, action: Action) -> Action:
        """Name cards for the surcharge, so that the engine objects to what is really wrong."""
        if not action.kind or action.cards:
            return action
        cards, surcharge, _ = self.game.price(action)
        spare = "".join((Counter(self.game.hands[self.game.actor]) - Counter(cards)).elements())
        return read_action(f"{action} {spare.ljust(surcharge, 'C')[: min(surcharge, 8)]}")


def _bare(action: Action) -> str:
    return str(action).partition(" +")[0]
