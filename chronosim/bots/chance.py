# compiled
"""The choice of the `random` strategy."""

from chronosim.engine.actions import Action, action_of
from chronosim.engine.bits import below, hybrid
from chronosim.strategies.view import View


@hybrid
def any_action(view: View, without: frozenset[str]) -> Action:
    actions = view.legal_without(without)
    return action_of(actions.code_at(below(view.next_seed(), actions.length)))
