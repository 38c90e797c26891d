# compiled into its importers
"""The columns that the log fills, in their order. To add one, declare it here and give it its value in `log`."""

from dataclasses import field, fields
from typing import Any, NamedTuple

from chronosim.engine.bits import struct


class Column(NamedTuple):
    """The log holds integers, and `kind` says what they stand for.

    It is number, flag, cards, action, terrains (a bit for each further one), or, with NONE for null: index, text (an
    index into the log's `texts`), or the enum verb, era, kind or stop.
    """

    name: str
    meaning: str
    kind: str
    missing: int | str | None  # in a run that lacks it: a value or SQL over the row; None if every run has it


def logged(meaning: str, kind: str = "number", missing: int | str | None = None) -> Any:
    return field(default=0, metadata={"meaning": meaning, "kind": kind, "missing": missing})


@struct
class ResultRow:
    game: int = logged("the game's number")
    seat: int = logged("from 0")
    ecus: int = logged("écus at the end")
    winners: int = logged("0 for a loser, or else how many share the win")
    start_ecus: int = logged("écus at the start")
    house_ecus: int = logged("écus that house rules gave it, less those that they took", missing=0)
    reward_ecus: int = logged("écus that rewards paid it, less fines (rule 11.7)", missing=0)


@struct
class TurnRow:
    game: int = logged("the game's number")
    round: int = logged("from 1")
    seat: int = logged("whose turn it is")
    hand: int = logged("the cards as the turn began, such as `MMRC`", "cards")
    ecus: int = logged("écus after the turn, income included")
    income: int = logged("écus collected at its end (rule 8); 0 outside income rounds")
    income_might: int = logged("that income from Might")
    income_faith: int = logged("that income from Faith")
    income_reason: int = logged("that income from Reason")
    bonus: int = logged("écus earned by actions")
    spent: int = logged("écus paid for actions")
    cards_played: int = logged("cards played, surcharges included")
    surcharge_cards: int = logged("cards paid for terrain (rule 5.1)")
    cards_wasted: int = logged("cards discarded unplayed at the end")
    due: int = logged("the most that the seat could collect as that *round* ended; 0 once no income round is left")
    taken: int = logged("how much the turn lowered rivals' incomes, over all boards")
    cubes: int = logged("the seat's free cubes after the turn")
    empty_stocks: int = logged("kinds of building with no tile left after the turn")
    covered_might: int = logged("cells under tiles on Might after the turn")
    covered_faith: int = logged("the same on Faith")
    covered_reason: int = logged("the same on Reason")
    domains: int = logged("domains on Might and Faith that hold an owned building")
    contested: int = logged("those of them where two or more players own buildings")
    place: int = logged("how many seats played before it in the round", missing="seat")
    spent_exchange: int = logged("écus of `spent` that paid for an exchange", missing="NULL")
    spent_travel: int = logged("those that paid for travel", missing="NULL")
    spent_demolish: int = logged("those that paid for demolition", missing="NULL")
    spent_terrain: int = logged("those that paid for terrain (rule 11.2)", missing=0)
    market: int = logged("the face-up cards as the turn began (rule 11.1)", "cards", missing="''")
    swapped: int = logged("cards taken from the market", missing=0)
    house_ecus: int = logged("écus that house rules gave the seat since its last turn, less those taken", missing=0)
    house_cards: int = logged("cards that house rules had it draw", missing=0)
    house: int = logged("what house rules did in the turn, joined by `; `", "text", missing="NULL")
    reward_ecus: int = logged("écus from rewards, less fines; a last turn includes those of the game's end", missing=0)


@struct
class ActionRow:
    game: int = logged("the game's number")
    step: int = logged("the action's number in its game, from 0")
    round: int = logged("from 1")
    seat: int = logged("who decided; for a `shrink`, the building's owner, whoever's turn it is")
    hand: int = logged("that seat's cards just before", "cards")
    action: int = logged("the action in the notation of rule 10, such as `build faith town h9 +R`", "action")
    verb: int = logged("its first word", "verb")
    era: int = logged("the board acted on, or a travel's destination", "era")
    kind: int = logged("the new tile, or the building acted on", "kind")
    column: int = logged("the column of the action's cell, from 0", "index")
    row: int = logged("its row, from 0", "index")
    forest: int = logged("whether a tile that is built or upgraded covers forest", "flag")
    mountain: int = logged("whether it covers mountain", "flag")
    river: int = logged("whether it covers river", "flag")
    cards: int = logged("cards played, surcharge included")
    surcharge_cards: int = logged("those of them paid for terrain")
    bonus: int = logged("écus earned")
    joins: int = logged("boards on which the tile or its echo joined domains (rule 5.3)")
    echoes: int = logged("echoes placed (rule 6.1)")
    stopped: int = logged("why an echo stopped (rule 6.4)", "stop")
    paradoxes: int = logged("buildings destroyed by echoes (rule 6.3)")
    downsizings: int = logged("buildings downsized (rule 7.4), on the step that does it")
    renovated: int = logged("whether the action completed a renovation (rule 4.6)", "flag")
    spent: int = logged("écus paid", missing="NULL")
    surcharge_ecus: int = logged("those of them paid for terrain (rule 11.2)", missing=0)
    terrains: int = logged("whether the tile covers a further terrain (rule 11.4)", "terrains", missing=0)


COLUMNS = {
    table: tuple(Column(each.name, **each.metadata) for each in fields(row))
    for table, row in {"results": ResultRow, "turns": TurnRow, "actions": ActionRow}.items()
}
