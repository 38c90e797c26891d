"""Play the shipped studies again, and rewrite reports/ and the baseline of configs/ci.toml.

Do this after any change to the engine, the built-in players or the report. Name some studies to do only those. Each
keeps the sections of report.md that answer its question, with their figures; surcharges also keeps its whole
index.html, and the README's picture of it.
"""

import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import click

ROOT = Path(__file__).resolve().parent.parent
SHOWN = "surcharges"
COMMANDS = {
    "ci": ["check", "--update"],
    SHOWN: ["run", "--games", "800", "--until-clear", "--budget", "25600"],
    "mechanics": ["run"],
    "worth": ["run", "--games", "1920"],
    "ladder": ["run"],
    "styles": ["run"],
    "readings": ["run"],
    "robustness": ["run"],
    "fair-seats": ["tune"],
    "even-crowding": ["tune"],
    "reason": ["tune"],
}
# These describe the maps and the baseline, which are much the same in every study.
LEFT_OUT = ("The maps", "Terrain", "Fairness", "Economy", "Tension", "Dead rules", "Games to watch")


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
        keep(out, ROOT / "reports" / study)


def keep(run: Path, folder: Path) -> None:
    """Copy what a reader opens."""
    report = run / "report"
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "figures").mkdir(parents=True)
    sections = re.split(r"(?m)^(?=## )", (report / "report.md").read_text(encoding="utf-8"))
    text = "".join(each for each in sections if each.splitlines()[0].removeprefix("## ") not in LEFT_OUT)
    for name in re.findall(r"\]\((figures/[\w-]+\.svg)\)", text):
        shutil.copy(report / name, folder / name)
    text = re.sub(r"(?<!!)\[([^]]+)\]\([\w-]+\.(?:html|csv)\)", r"\1", text)  # the files that stay behind
    (folder / "report.md").write_text(text, encoding="utf-8", newline="\n")
    if (run / "tuned.toml").is_file():
        shutil.copy(run / "tuned.toml", folder)
    if folder.name == SHOWN:
        photograph(Path(shutil.copy(report / "index.html", folder)), folder / "first-page.png")


def photograph(report: Path, picture: Path) -> None:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium") or shutil.which("google-chrome"))
        page = browser.new_page(viewport={"width": 1180, "height": 800})
        page.goto(report.as_uri())
        height = page.evaluate("document.querySelector('#findings').getBoundingClientRect().bottom") + 12
        page.screenshot(path=picture, full_page=True, clip={"x": 0, "y": 0, "width": 1180, "height": height})


@click.command(help=__doc__)
@click.argument("studies", nargs=-1, type=click.Choice(list(COMMANDS)))
@click.option(
    "--keep",
    "runs",
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    help="Keep the runs in this folder, and reuse the games that it holds.",
)
def main(studies: tuple[str, ...], runs: Path | None) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for study in studies or COMMANDS:
            began = time.perf_counter()
            regenerate(study, runs or Path(scratch))
            click.echo(f"{study} took {time.perf_counter() - began:.0f} s\n")


if __name__ == "__main__":
    main()
