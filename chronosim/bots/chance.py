"""The choice of the `random` strategy."""

from chronosim.engine.actions import Action, action_of, legal_in
from chronosim.engine.bits import below
from chronosim.engine.terms import forbidding
from chronosim.strategies.view import View


def any_action(view: View, without: frozenset[str]) -> Action:
    view._require_move()
    state = view._game._state
    terms = state.terms
    if without:
        state.terms = forbidding(terms, without)
    actions = legal_in(state, view._game._moves)
    state.terms = terms
    return action_of(actions._code_at(below(view._draw(), actions._length)))
