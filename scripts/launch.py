"""Run a command in this checkout's own environment, which is made or brought up to date first.

    python3 scripts/launch.py chronosim run surcharges
    python3 scripts/launch.py pytest

It needs only Python. The environment is .venv, with the versions in constraints.txt. The core is compiled again
whenever its source has changed, since a stale extension would hide the change.
"""

from __future__ import annotations

import hashlib
import os
import shlex
import shutil
import signal
import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(PROGRAMS / "python")
HOME = VENV / "home.stamp"  # where the environment was made: its programs hold that path
PIP = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--constraint", "constraints.txt"]


def digest(files: list[Path]) -> str:
    return hashlib.sha256(b"".join(file.name.encode() + file.read_bytes() for file in files)).hexdigest()


def versions() -> str:
    return digest([ROOT / "pyproject.toml", ROOT / "constraints.txt"])


def core_state() -> str:
    """Changes with the build's sources, when an extension is deleted, and when a missing compiler arrives."""
    core = [file for file in sorted(ROOT.glob("chronosim/**/*.py")) if file.read_bytes().startswith(b"# compiled")]
    sources = digest([ROOT / "setup.py", *core, *sorted(ROOT.glob("chronosim/**/*.pxd"))])
    built = [file for file in ROOT.glob("chronosim/**/*") if file.suffix in (".so", ".pyd")]
    return f"{versions()} {sources} {len(built) or compiler()}"


def compiler() -> object:
    if os.name == "nt":
        studios = Path(os.environ.get("PROGRAMDATA", ""), "Microsoft/VisualStudio/Packages/_Instances")
        return [file.stat().st_mtime for file in sorted(studios.glob("*/state.json"))]
    program = shutil.which(shlex.split(os.environ.get("CC") or sysconfig.get_config_var("CC") or "cc")[0])
    works = program and subprocess.run([program, "--version"], capture_output=True).returncode == 0
    return bool(works), Path(sysconfig.get_path("include"), "Python.h").exists()


def read(stamp: Path) -> str:
    return stamp.read_text(encoding="utf-8", errors="surrogateescape") if stamp.exists() else ""


def write(stamp: Path, state: str) -> None:
    stamp.write_text(state, encoding="utf-8", errors="surrogateescape")


def make_environment() -> None:
    """It is made afresh if the checkout has moved, or its Python has gone."""
    pip = shutil.which("pip", path=PROGRAMS)
    ours = any(VENV.glob("*.stamp"))
    unusable = (ours and read(HOME) != str(VENV)) or not pip or not Path(PYTHON).exists()
    if unusable and subprocess.call([sys.executable, "-m", "venv", *["--clear"] * ours, str(VENV)]):
        sys.exit("Python could not make a virtual environment. On Debian and Ubuntu, install python3-venv.")
    if not HOME.exists():
        write(HOME, str(VENV))


def install(*requests: list[str]) -> None:
    """Have pip do several things at once. Python compiles only the modules that are used, when they are."""
    running = [subprocess.Popen([*PIP, "--no-compile", *words], cwd=ROOT, stdout=sys.stderr) for words in requests]
    if any([process.wait() for process in running]):  # noqa: C419 - wait for all
        sys.exit("pip could not install everything: see its message above.")


def bring_up_to_date(groups: list[str]) -> None:
    import tomllib  # after the check of Python's version

    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    optional = project["dependency-groups"] | project["project"]["optional-dependencies"]
    needs = {
        "build": project["build-system"]["requires"],
        "libraries": project["project"]["dependencies"],
        **{name: optional[name] for name in groups},
    }
    stale = [name for name in needs if read(VENV / f"{name}.stamp") != versions()]
    compiling = read(VENV / "chronosim.stamp") != core_state()
    if stale or compiling:
        print(f"Installing in {VENV}. This is done once, and again when the code changes.", file=sys.stderr)
    if "build" in stale:
        install(needs["build"])
    # The core is built with this environment's own Cython, since an isolated build would ignore constraints.txt.
    core = ["--no-build-isolation", "--no-deps", "--editable", "."]
    libraries = [library for name in stale if name != "build" for library in needs[name]]
    install(*[core] * compiling, *[libraries] * bool(libraries))
    for name in stale:
        write(VENV / f"{name}.stamp", versions())
    if compiling:
        write(VENV / "chronosim.stamp", core_state())


def main(command: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"chronosim needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    if not command or command[0].startswith("-"):
        sys.exit(__doc__)
    make_environment()
    if os.environ.pop("PYTHONDONTWRITEBYTECODE", ""):  # every process would compile the libraries anew
        os.environ.setdefault("PYTHONPYCACHEPREFIX", str(VENV / "bytecode"))
    groups = ["dev"] * (command[0] != "chronosim") + ["bench"] * any(Path(word).match("bench*.py") for word in command)
    extras = ["cluster"] * any(word.startswith("--scheduler") for word in command)
    bring_up_to_date(groups + extras)
    os.environ["PATH"] = os.pathsep.join([str(PROGRAMS), os.environ.get("PATH", "")])
    program = shutil.which(command[0]) or sys.exit(f"There is no command named {command[0]!r}.")
    if os.name == "posix":
        os.execv(program, [program, *command[1:]])
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is the command's to answer
    return subprocess.call([program, *command[1:]])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
