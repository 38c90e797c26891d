"""The environment itself."""

import os
import random
from typing import Any, ClassVar, SupportsIndex

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from chronosim.engine import Game
from chronosim.env.encoding import numbers_of, planes_of
from chronosim.env.policy import Decider, Seen
from chronosim.inputs import wrong_type
from chronosim.rules import Rules, load_rules


class KhronosEnv(AECEnv):  # type: ignore[misc]
    """An environment under the published rules, a rules file, or what `load_rules` returns.

    `game` is the whole Game, hidden cards included, and `actions` names each index of the action space.
    """

    metadata: ClassVar[dict[str, Any]] = {"name": "khronos_v0", "render_modes": ["ansi"], "is_parallelizable": False}

    def __init__(
        self, players: int = 2, rules: Rules | str | os.PathLike[str] | None = None, render_mode: str | None = None
    ) -> None:
        super().__init__()
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise wrong_type("render_mode", 'None or "ansi"', render_mode)
        self.render_mode = render_mode
        self.game = Game(rules if isinstance(rules, Rules) else load_rules(rules), players)
        self._decider = Decider(self.game)
        self._seeds = random.Random()
        self.actions = tuple(self._decider.encoder.names)
        self.possible_agents = [f"player_{seat}" for seat in range(players)]
        size = len(self._decider.observe(self.game, 0)["observation"])
        self.action_spaces = {agent: spaces.Discrete(len(self.actions)) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, np.iinfo(np.int16).max, (size,), np.int16),
                action_mask=spaces.Box(0, 1, (len(self.actions),), np.int8),
            )
            for agent in self.possible_agents
        }

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """A seed gives the deal of `Game(rules, players, seed)`, and decides the deals of later resets without one."""
        if seed is not None:
            self._seeds.seed(int(seed))
        self.game = Game(self.game.rules, self.game.players, self._seeds.getrandbits(63) if seed is None else seed)
        self._decider.waiting = None
        self.agents = self.possible_agents[:]
        self.agent_selection = self.agents[self.game.actor]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}

    def observe(self, agent: str) -> Seen:
        if agent not in self.possible_agents:
            raise wrong_type("an agent", f"one of {', '.join(self.possible_agents)}", agent)
        return self._decider.observe(self.game, self.possible_agents.index(agent))

    def step(self, action: SupportsIndex | None) -> None:
        """An illegal action raises IllegalAction, and changes nothing."""
        game = self.game
        if game.over:
            self._was_dead_step(action)
            return
        if whole := self._decider.choose(game, action):
            game.apply(whole)
        self.agent_selection = self.possible_agents[game.actor]
        if game.over:
            for seat in game.winners:
                self.rewards[self.possible_agents[seat]] = 1 / len(game.winners)
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()

    def split(self, observation: NDArray[Any]) -> dict[str, NDArray[Any]]:
        """The parts of an observation by name: planes of the map's shape, and then numbers."""
        encoder = self._decider.encoder
        planes = dict.fromkeys(planes_of(encoder.players), (encoder.height, encoder.width))
        shapes = planes | numbers_of(encoder.players)
        parts = np.split(observation, np.cumsum([np.prod(shape) for shape in shapes.values()])[:-1])
        return {name: part.reshape(shape) for (name, shape), part in zip(shapes.items(), parts, strict=True)}

    def render(self) -> str:
        """The game's record, which `chronosim replay` draws."""
        return self.game.record()

    def close(self) -> None:
        """It holds nothing that needs closing."""


env = KhronosEnv  # the name by which PettingZoo makes one
