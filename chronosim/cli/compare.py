"""`chronosim compare`."""

from pathlib import Path

import click

import chronosim


@click.command("compare")
@click.argument("first", metavar="A", type=click.Path(path_type=Path))
@click.argument("second", metavar="B", type=click.Path(path_type=Path))
@click.option(
    "--out",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="Where to write the report.  [default: B/compared-with-A]",
)
def command(first: Path, second: Path, out: Path | None) -> None:
    """Report how run B differs from run A.

    Both must be finished. Variants of the same name are compared, paired on the deals that the runs share.
    """
    from chronosim.report import write_comparison

    try:
        click.echo(write_comparison(first, second, out))
    except (IsADirectoryError, NotADirectoryError, FileExistsError, PermissionError) as error:
        raise chronosim.InputError(
            f"cannot write {error.filename}: {error.strerror}. Give another folder with --out."
        ) from None
