"""Play seeded games on a core that is built with bounds checks, AddressSanitizer and UndefinedBehaviorSanitizer.

A bad index or an overflow stops that build with the compiler's report. Its games must also be those of the usual
build. This needs GCC on Linux, and takes a few minutes.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import click

ROOT = Path(__file__).resolve().parent.parent
# A shift into the sign bit is allowed, since every compiler that Python supports defines it.
CHECKS = "-O0 -w -fsanitize=address,undefined -fno-sanitize=shift-base"
SETTINGS = {
    "ASAN_OPTIONS": "detect_leaks=0",
    "UBSAN_OPTIONS": "halt_on_error=1",
    "PYTHONMALLOC": "malloc",  # Python's own allocator would hide a write from one object into the next
}
# Every built-in player on each of the odd rules that the contract tests use.
ODD_GAMES = """
import chronosim, warnings
from chronosim.bots import BUILT_IN
from chronosim.strategies import play
from chronosim.testing.trials import OPTIONAL_TRIALS, TRIALS

warnings.simplefilter("ignore")
for seed, (players, changes) in enumerate(TRIALS + OPTIONAL_TRIALS):
    for first in range(0, len(BUILT_IN), players):
        table = [BUILT_IN[(first + seat) % len(BUILT_IN)]() for seat in range(players)]
        print(play(chronosim.load_rules(None, changes), table, seed).ecus)
"""


def python(folder: Path, *words: str, **variables: str) -> str:
    environment = os.environ | variables | {"PYTHONPATH": str(folder)}
    done = subprocess.run([sys.executable, *words], cwd=folder, env=environment, stdout=subprocess.PIPE, text=True)
    if done.returncode:
        raise click.ClickException("that failed, as shown above")
    return done.stdout


def games(folder: Path, **variables: str) -> list[str]:
    scripts = [(str(ROOT / "tests" / "engine" / "playthroughs.py"),), ("-c", ODD_GAMES)]
    return [line for words in scripts for line in python(folder, *words, **variables).splitlines()]


@click.command(help=__doc__)
def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        copy = Path(name)
        for folder in ("chronosim", "configs"):
            shutil.copytree(ROOT / folder, copy / folder, ignore=shutil.ignore_patterns("*.so", "__pycache__"))
        for file in ("setup.py", "pyproject.toml", "README.md"):
            shutil.copy(ROOT / file, copy)
        python(copy, "setup.py", "--quiet", "build_ext", "--inplace", CHRONOSIM_CHECKS=CHECKS, CC="gcc")
        runtime = subprocess.check_output(["gcc", "-print-file-name=libasan.so"], text=True).strip()
        compiled, *checked = games(copy, LD_PRELOAD=runtime, **SETTINGS)
    if compiled != "True" or checked != games(ROOT)[1:]:
        raise click.ClickException("the checked core was not built, or played other games than the usual one")
    click.echo(f"{len(checked)} games on the checked core, with no fault")


if __name__ == "__main__":
    main()
