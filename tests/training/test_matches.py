"""The figures of a training's match, on invented deals."""

import numpy as np
import pytest

from chronosim.metrics import WIN
from chronosim.training.matches import Match


def match(wins, players):
    """The player on trial won so many of each deal's games."""
    own = np.array([WIN * wins, WIN * players], dtype=float)[:, :, None]
    return Match(players, np.stack([own, own]), [])


@pytest.mark.parametrize("wins", [[1] * 12, [2, 1, 1, 0, 2, 1, 1, 1, 2, 1, 2, 1]])
def test_the_edge_has_the_interval_of_the_share_that_it_comes_from(wins):
    played = match(np.array(wins), np.full(12, 2))
    share, edge = played.share(), played.gain().estimate
    assert (edge.value, edge.low, edge.high) == pytest.approx((share.value - 0.5, share.low - 0.5, share.high - 0.5))


@pytest.mark.parametrize("uneven", [0.05, 0.6])
def test_an_equal_player_is_seldom_said_to_have_gained_and_a_better_one_is(uneven):
    rng, players = np.random.default_rng(1), np.array([2, 4] * 50)

    def gains(lean):
        odds = [uneven / 2 - lean, 1 - uneven, uneven / 2 + lean]
        return np.mean([match(rng.choice(3, 100, p=odds), players).gain().clear for _ in range(300)])

    assert gains(0) <= 0.05
    assert uneven < 0.5 or gains(0.15) > 0.9
