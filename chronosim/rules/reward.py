"""Rewards and fines (11.7), and which of them could ever be paid."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from chronosim.inputs import InputError, near_match, quote
from chronosim.rules.names import ERAS, KINDS, PUBLISHED_TERRAINS, spell_ecus
from chronosim.rules.rule import OFF, Shape, check_name, declared_in, rule, whole

MOST_REWARDS = 8
BUILT_ON, SMALL, CIVIL = ERAS[:2], KINDS[::3], KINDS[6:]
ECHOING = tuple(kind for kind in KINDS if kind not in SMALL)
RUINS = tuple(kind for kind in ECHOING if kind not in CIVIL)
ON_RIVER = ("town", "city")


class Trigger(NamedTuple):
    """What a reward can be for, with the eras and kinds that it can happen with."""

    phrase: str
    eras: tuple[str, ...]
    kinds: tuple[str, ...]


_TRIGGERS = {
    "exchange": Trigger("exchange", (), ()),
    "travel": Trigger("travel", ERAS, ()),
    "build": Trigger("tile built", BUILT_ON, KINDS),
    "upgrade": Trigger("upgrade", BUILT_ON, ECHOING),
    "demolish": Trigger("demolition", BUILT_ON, SMALL),
    "populate": Trigger("cube that populates", ("reason",), CIVIL),
    "renovate": Trigger("cube that renovates", ("reason",), RUINS),
    "join": Trigger("board on which an action joins domains", BUILT_ON, ("hamlet", *ECHOING)),
    "paradox": Trigger("building destroyed by an echo", BUILT_ON, ECHOING),
    "downsizing": Trigger("building that an action downsizes", BUILT_ON, KINDS),
    "building": Trigger("building owned at the end", BUILT_ON, KINDS[:6]),
    "cube": Trigger("cube on Reason at the end", ("reason",), (*RUINS, *CIVIL)),
}
TRIGGERS = tuple(_TRIGGERS)


@dataclass(frozen=True)
class Reward:
    """An empty `era`, `kind` or `terrain` means any."""

    for_: str = rule(OFF, TRIGGERS, f"one of {', '.join(TRIGGERS)} (11.7)")
    ecus: int = rule(0, whole(-999, 999), "what it pays each time; a negative number is a fine (11.7)")
    era: tuple[str, ...] = rule((), ERAS, "only on these boards (11.7)", Shape.LIST)
    kind: tuple[str, ...] = rule((), KINDS, "only for these kinds of building (11.7)", Shape.LIST)
    terrain: tuple[str, ...] = rule((), str, "only for a tile that covers one of these (11.7)", Shape.LIST)

    @property
    def sentence(self) -> str:
        """Such as "Each demolition (on Might) earns 3 écus." """
        limits = [" or ".join(self.kind)] if self.kind else []
        if self.era:
            limits.append(f"{'to' if self.for_ == 'travel' else 'on'} {' or '.join(map(str.title, self.era))}")
        if self.terrain:
            limits.append(f"covering {' or '.join(self.terrain)}")
        narrowed = f" ({', '.join(limits)})" if limits else ""
        pays = f"earns {spell_ecus(self.ecus)}" if self.ecus >= 0 else f"is fined {spell_ecus(-self.ecus)}"
        return f"Each {_TRIGGERS[self.for_].phrase}{narrowed} {pays}."


REWARD_RULES = dict(declared_in(Reward))


def check_reward_name(name: str) -> None:
    if name in REWARD_RULES:
        raise InputError(f"a reward needs a name of its own, as in reward.bounty.{name} or [reward.bounty]")
    check_name("reward", name)


def check_rewards(rewards: Mapping[str, Reward], further_terrains: Iterable[str]) -> None:
    """Refuse a reward that names something that can never happen, since it would silently pay nothing."""
    if len(rewards) > MOST_REWARDS:
        raise InputError(f"there are {len(rewards)} rewards, over the limit of {MOST_REWARDS}")
    terrains = (*PUBLISHED_TERRAINS, *further_terrains)
    for name, reward in rewards.items():
        check_reward_name(name)
        for terrain in reward.terrain:
            if terrain not in terrains:
                raise InputError(
                    f"reward.{name}.terrain: unknown terrain {quote(terrain)}{near_match(terrain, terrains)}"
                )
        trigger = _TRIGGERS[reward.for_]
        _check_possible(name, reward, "era", trigger.eras)
        _check_possible(name, reward, "kind", trigger.kinds)
        _check_possible(name, reward, "terrain", terrains if trigger.kinds else ())
        if "river" in reward.terrain and set(reward.kind or trigger.kinds).isdisjoint(ON_RIVER):
            raise InputError(
                f'reward.{name}.terrain cannot be "river": only a town or a city may cover river (5.1), and this reward'
                " is never for one"
            )


def _check_possible(name: str, reward: Reward, key: str, possible: tuple[str, ...]) -> None:
    for named in getattr(reward, key):
        if not possible:
            raise InputError(f"reward.{name}.{key} cannot narrow a reward for {quote(reward.for_)}; leave it out")
        if named not in possible:
            raise InputError(
                f"reward.{name}.{key} cannot be {quote(named)}, since a reward for {quote(reward.for_)} would"
                f" then never be paid; choose from {', '.join(possible)}"
            )
