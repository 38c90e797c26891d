"""`chronosim rules`."""

import click

from chronosim.cli.options import plugin_option


@click.command("rules")
@plugin_option
def command(plugins: tuple[str, ...]) -> None:
    """List every key of the rules, with its meaning and limits.

    The output is a rules file of the published game. House rules and their options come last.
    """
    from chronosim.inputs import read_plugin
    from chronosim.rules import HouseRules, list_keys

    house = HouseRules(map(read_plugin, plugins))
    for failure in house.broken.values():
        click.echo(f"warning: {failure}", err=True)
    click.echo(list_keys(house), nl=False)
