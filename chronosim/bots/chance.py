"""The choice of the `random` strategy."""

from chronosim.engine.actions import Action, action_of, legal_in
from chronosim.engine.bits import below
from chronosim.strategies.view import View


def any_action(view: View) -> Action:
    view._require_move()
    actions = legal_in(view._game._state, view._game._moves)
    return action_of(actions._code_at(below(view._draw(), actions._length)))
