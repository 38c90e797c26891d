"""Who and what plays a study, as a baseline notes it."""

from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path

from chronosim.bots import BUILT_IN, shipped_model
from chronosim.gate.baseline import FIRST_REVISION, Baseline
from chronosim.inputs import InputError, fold, quote
from chronosim.metrics import barred_from
from chronosim.studies import Study, registry_for

DIGEST_LENGTH = 12


def plugins_of(study: Study) -> dict[str, str]:
    """Each plugin's digest, by the name of its file. Files of the same name are told apart by their folders."""
    paths = {Path(each.path): each.digest for each in study.plugins}
    names = [path.name for path in paths]
    return {"/".join(path.parts[-2:]) if names.count(path.name) > 1 else path.name: paths[path] for path in paths}


def revisions_of(study: Study, strategies: Sequence[str]) -> dict[str, str]:
    """For each strategy, a text that changes whenever chronosim changes how it plays."""
    registry, revisions = registry_for(study.plugins), {}
    for spec in strategies:
        strategy = registry.factory(spec).strategy
        revisions[spec] = str(getattr(strategy, "revision", FIRST_REVISION))
        if any(base in BUILT_IN and base.name == "master" for base in strategy.__mro__):
            own = [plugin.digest for plugin in study.plugins if plugin.named and plugin.named in spec]
            model = own[0] if own else sha256(shipped_model().content).hexdigest()
            revisions[spec] += f" {model[:DIGEST_LENGTH]}"
    return revisions


def players_of(baseline: Baseline) -> Sequence[str]:
    """The strategies for a study that names none. Anyone may have written the file, so it can name no code or file."""
    strategies = next(iter(baseline.values())).table.strategies
    for spec in strategies:
        name, _, options = spec.partition(":")
        if name not in {each.name for each in BUILT_IN} or "model" in fold(options):
            raise InputError(
                f"was played by {quote(spec)}, which a baseline cannot bring with it. "
                "Name the players in the study, under strategies, or with --strategy"
            )
    return strategies[-1:] if barred_from(strategies) else strategies  # the study's `without` bars that seat again
