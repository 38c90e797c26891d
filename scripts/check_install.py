"""Install chronosim with pip in a new environment, in each of these ways, and run a study from another folder.

The wheel is built from the sdist. `git` installs the last commit, and `no-compiler` must run interpreted and say so.
`installed` only tries what this Python has, as cibuildwheel does with each wheel.
"""

import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

import click

ROOT = Path(__file__).resolve().parent.parent
WAYS = ["wheel", "sdist", "git", "no-compiler"]
WARNING = "the core is not compiled"


def call(*words: object, folder: Path, **variables: str) -> str:
    done = subprocess.run(
        list(map(str, words)),
        cwd=folder,
        env=os.environ | variables,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode:
        raise click.ClickException(f"{' '.join(map(str, words))} failed:\n{done.stdout}")
    return done.stdout


def package(way: str, scratch: Path) -> str:
    if way == "git":
        return f"git+{ROOT.as_uri()}"
    pattern = "*.whl" if way == "wheel" else "*.tar.gz"
    if not any(scratch.glob(pattern)):
        call(sys.executable, "-m", "build", "--outdir", scratch, *["--sdist"] * (way != "wheel"), ROOT, folder=scratch)
    return str(next(scratch.glob(pattern)))


def try_out(python: Path, way: str, scratch: Path) -> None:
    interpreted = way == "no-compiler"
    chronosim = [python, "-m", "chronosim", "run"]
    size = ["--games", 2, "--players", 2, "--strategy", "random"] if interpreted else ["--games", 10]
    said = call(*chronosim, "--vary", "cost.travel=2", *size, "--out", way, folder=scratch)
    if (WARNING in said) != interpreted or not (scratch / way / "report" / "index.html").exists():
        raise click.ClickException(f"installed from {way}, the run went wrong:\n{said}")
    if not interpreted:
        call(*chronosim, "surcharges", "--games", 10, "--players", 2, folder=scratch)
    click.echo(f"{way}: installed, played and reported")


@click.command(help=__doc__)
@click.argument("ways", nargs=-1, type=click.Choice([*WAYS, "installed"]))
def main(ways: tuple[str, ...]) -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        python = scratch / "env" / ("Scripts" if os.name == "nt" else "bin") / "python"
        for way in ways or WAYS:
            if way == "installed":
                try_out(Path(sys.executable), way, scratch)
                continue
            venv.create(scratch / "env", with_pip=True)
            compiler = {"CC": "no-such-compiler"} if way == "no-compiler" else {}
            pip, source = [python, "-m", "pip"], package(way, scratch)
            call(*pip, "uninstall", "--yes", "chronosim", folder=scratch)
            call(*pip, "install", "--no-cache-dir", "-c", ROOT / "constraints.txt", source, folder=scratch, **compiler)
            try_out(python, way, scratch)


if __name__ == "__main__":
    main()
