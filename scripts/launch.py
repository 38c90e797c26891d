"""Run a command in this checkout's own environment, which is made or brought up to date first.

    python3 scripts/launch.py chronosim run surcharges
    python3 scripts/launch.py pytest

It needs only Python. The environment is .venv, with the versions in constraints.txt. The core is compiled again
whenever its source has changed, since a stale extension would hide the change.
"""

from __future__ import annotations

import hashlib
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(PROGRAMS / "python")


def digest(files: list[Path]) -> str:
    return hashlib.sha256(b"".join(file.name.encode() + file.read_bytes() for file in files)).hexdigest()


def project_state() -> str:
    """Changes with the build's sources, and when an extension is deleted."""
    core = [file for pxd in sorted(ROOT.glob("chronosim/**/*.pxd")) for file in (pxd, pxd.with_suffix(".py"))]
    built = [file for file in ROOT.glob("chronosim/**/*") if file.suffix in (".so", ".pyd")]
    return f"{digest([ROOT / 'setup.py', *core])} {len(built)} {ROOT}"


def install(name: str, arguments: list[str]) -> None:
    """Have pip install something, unless a stamp shows that it did so for the files as they are now."""

    def state() -> str:
        versions = digest([ROOT / "pyproject.toml", ROOT / "constraints.txt"])
        return f"{versions} {project_state()}" if name == "chronosim" else versions

    stamp = VENV / f"{name}.stamp"
    if stamp.exists() and stamp.read_text(encoding="utf-8") == state():
        return
    print(f"Installing {name} in {VENV}. This takes a minute or two, once.", file=sys.stderr)
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--constraint", "constraints.txt"]
    if subprocess.call([*pip, *arguments], cwd=ROOT, stdout=sys.stderr):
        sys.exit(f"pip could not install {name}: see its message above.")
    stamp.write_text(state(), encoding="utf-8")


def group(name: str) -> list[str]:
    import tomllib  # after the check of Python's version

    return list(tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["dependency-groups"][name])


def main(command: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"chronosim needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    if not command or command[0].startswith("-"):
        sys.exit(__doc__)
    if not shutil.which("pip", path=PROGRAMS) and subprocess.call([sys.executable, "-m", "venv", str(VENV)]):
        sys.exit("Python could not make a virtual environment. On Debian and Ubuntu, install python3-venv.")
    install("chronosim", ["--editable", "."])
    if command[0] != "chronosim":
        install("dev", group("dev"))
    if any(Path(word).name == "bench.py" for word in command):
        install("bench", group("bench"))
    os.environ["PATH"] = os.pathsep.join([str(PROGRAMS), os.environ.get("PATH", "")])
    program = shutil.which(command[0]) or sys.exit(f"There is no command named {command[0]!r}.")
    if os.name == "posix":
        os.execv(program, [program, *command[1:]])
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is the command's to answer
    return subprocess.call([program, *command[1:]])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
