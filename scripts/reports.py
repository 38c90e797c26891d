"""Play the shipped studies again, and rewrite reports/ and the baseline of configs/ci.toml.

Do this after any change to the engine, the built-in players or the report. Name some studies to do only those.
"""

import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import click

ROOT = Path(__file__).resolve().parent.parent
COMMANDS = {
    "ci": ["check", "--update"],
    "surcharges": ["run", "--games", "2000"],
    "ladder": ["run"],
    "styles": ["run"],
    "readings": ["run"],
    "fair-seats": ["tune"],
    "even-crowding": ["tune"],
    "robustness": ["run"],
}


def regenerate(study: str, runs: Path) -> None:
    verb, *flags = COMMANDS[study]
    out = runs / study
    if verb != "check":
        flags += ["--out", str(out)]
    if verb == "run":
        flags.append("--resume")
    if subprocess.call([sys.executable, "-m", "chronosim", verb, study, *flags], cwd=ROOT):
        raise click.ClickException(f"chronosim {verb} {study} failed, so what it wrote before is left as it was")
    if verb != "check":
        shutil.rmtree(ROOT / "reports" / study, ignore_errors=True)
        shutil.copytree(out / "report", ROOT / "reports" / study)
    if verb == "tune":
        shutil.copy(out / "tuned.toml", ROOT / "reports" / study)


@click.command(help=__doc__)
@click.argument("studies", nargs=-1, type=click.Choice(list(COMMANDS)))
@click.option(
    "--keep",
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    help="Keep the runs in this folder, and reuse the games that it holds.",
)
def main(studies: tuple[str, ...], keep: Path | None) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for study in studies or COMMANDS:
            began = time.perf_counter()
            regenerate(study, keep or Path(scratch))
            click.echo(f"{study} took {time.perf_counter() - began:.0f} s\n")


if __name__ == "__main__":
    main()
