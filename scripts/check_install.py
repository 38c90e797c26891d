"""Install chronosim with pip in a new environment, in each of these ways, and run a study from another folder.

The wheel is built from the sdist. `git` installs the last commit, and `no-compiler` must run interpreted and say so.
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


@click.command(help=__doc__)
@click.argument("ways", nargs=-1, type=click.Choice(WAYS))
def main(ways: tuple[str, ...]) -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        venv.create(scratch / "env", with_pip=True)
        programs = scratch / "env" / ("Scripts" if os.name == "nt" else "bin")
        pip = [programs / "python", "-m", "pip"]
        for way in ways or WAYS:
            compiler = {"CC": "no-such-compiler"} if way == "no-compiler" else {}
            source = package(way, scratch)
            call(*pip, "uninstall", "--yes", "chronosim", folder=scratch)
            call(*pip, "install", "--no-cache-dir", "-c", ROOT / "constraints.txt", source, folder=scratch, **compiler)
            size = ["--games", 2, "--players", 2] if compiler else ["--games", 10]
            said = call(programs / "chronosim", "run", "surcharges", *size, "--out", way, folder=scratch)
            if (WARNING in said) != bool(compiler) or not (scratch / way / "report" / "index.html").exists():
                raise click.ClickException(f"installed from {way}, the run went wrong:\n{said}")
            click.echo(f"{way}: installed, played and reported")


if __name__ == "__main__":
    main()
