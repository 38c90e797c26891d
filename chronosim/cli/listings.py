"""The commands that list what there is to choose from: `rules` and `strategies`."""

import click

from chronosim.cli.options import plugin_option, warn


@click.command
@plugin_option
def rules(plugins: tuple[str, ...]) -> None:
    """List every key of the rules, with its meaning and limits.

    The output is a rules file of the published game. House rules and their options come last.
    """
    from chronosim.inputs import read_plugin
    from chronosim.rules import HouseRules, list_keys

    house = HouseRules(map(read_plugin, plugins))
    warn(house.broken.values())
    click.echo(list_keys(house), nl=False)


@click.command
@plugin_option
def strategies(plugins: tuple[str, ...]) -> None:
    """List the strategies and their options.

    Give options after the name, as in --strategy NAME:key=value,key=value.
    """
    from chronosim.inputs import BUILT_IN_ORIGIN, options_of, read_plugin
    from chronosim.studies import registry_for

    registry = registry_for(map(read_plugin, plugins))
    warn(registry.broken.values())
    width = max(len(entry.name) for entry in registry) + 2
    for entry in registry:
        summary = (entry.cls.__doc__ or "").strip().partition("\n")[0]
        click.echo(f"{entry.name:{width}}{summary}".rstrip())
        details = [option.describe() for option in options_of(entry.cls).values()]
        if entry.origin != BUILT_IN_ORIGIN:
            details.append(f"from {entry.origin}")
        for line in details:
            click.echo(f"{'':{width}}  {line}")
