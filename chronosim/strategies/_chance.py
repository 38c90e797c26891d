"""The choice of the `random` strategy."""

from chronosim.engine._actions import Action, action_of, legal_in
from chronosim.engine._bits import below
from chronosim.strategies._view import View


def any_action(view: View) -> Action:
    actions = legal_in(view._game._state, view._game._sites)
    return action_of(actions._code_at(below(view._draw(), actions._length)))
