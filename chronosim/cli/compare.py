"""`chronosim compare`."""

from pathlib import Path

import click


@click.command("compare")
@click.argument("first", metavar="A", type=click.Path(path_type=Path))
@click.argument("second", metavar="B", type=click.Path(path_type=Path))
@click.option(
    "--out",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="Where to write the report.  [default: B/compared-with-A]",
)
@click.option("--plugin", "plugins", metavar="FILE", multiple=True, help="A plugin with metrics or house rules.")
def command(first: Path, second: Path, out: Path | None, plugins: tuple[str, ...]) -> None:
    """Report how run B differs from run A.

    Both must be finished. Variants of the same name are compared, paired on the deals that the runs share. If each
    run then has one variant left, those two are compared. If one holds imported games, the report says where people
    play differently from the computer.
    """
    from chronosim.commands.compare import compare_runs

    click.echo(compare_runs(first, second, out, plugins))
