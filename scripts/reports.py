"""Play the shipped studies again, and rewrite reports/.

Do this after any change to the engine, the built-in players or the report. Name some reports to do only those. Each
keeps the sections of report.md that answer its question, with their figures. The reports on the surcharges and the
audit also keep their index.html, and the first of them the README's picture.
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
# Each report's study, player counts, and games for each variant and player count.
REPORTS = {
    "surcharges": ("robustness", "2,3,4,5", 120),
    "audit": ("audit", None, None),
    "seats": ("seats", "2,3,4,5", 600),
    "mechanics": ("mechanics", "2,4", 200),
    "worth": ("worth", "3", 240),
    "readings": ("readings", "3", 400),
}
WHOLE = ("surcharges", "audit")
# These sections are large, or need index.html or the run's folder.
LEFT_OUT = ("Explorer", "Where the tiles go", "Games to watch", "Open questions")
PICTURE_WIDTH = 976


def regenerate(name: str, runs: Path) -> None:
    study, players, games = REPORTS[name]
    flags = ["--players", players, "--games", str(games)] if players else []
    command = [sys.executable, "-m", "chronosim", "run", study, *flags, "--out", str(runs / name), "--resume"]
    if subprocess.call(command, cwd=ROOT):
        raise click.ClickException(f"chronosim run {study} failed, so reports/{name} is left as it was")
    keep(runs / name / "report", ROOT / "reports" / name)


def keep(report: Path, folder: Path) -> None:
    """Copy what a reader opens."""
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "figures").mkdir(parents=True)
    sections = re.split(r"(?m)^(?=## )", (report / "report.md").read_text(encoding="utf-8"))
    text = "".join(each for each in sections if each.splitlines()[0].removeprefix("## ") not in LEFT_OUT)
    for name in re.findall(r"\]\((figures/[\w-]+\.svg)\)", text):
        shutil.copy(report / name, folder / name)
    text = re.sub(r"(?<!!)\[([^]]+)\]\([\w-]+\.(?:html|csv)\)", r"\1", text)  # the files that stay behind
    (folder / "report.md").write_text(text, encoding="utf-8", newline="\n")
    if folder.name in WHOLE:
        shutil.copy(report / "index.html", folder)
    if folder.name == WHOLE[0]:
        photograph(folder / "index.html", folder / "first-page.png")


def photograph(report: Path, picture: Path) -> None:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium") or shutil.which("google-chrome"))
        page = browser.new_page(viewport={"width": PICTURE_WIDTH, "height": 800})
        page.goto(report.as_uri())
        height = page.evaluate("document.querySelector('#findings').getBoundingClientRect().bottom") + 12
        page.screenshot(path=picture, full_page=True, clip={"x": 0, "y": 0, "width": PICTURE_WIDTH, "height": height})


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice(list(REPORTS)))
@click.option(
    "--keep",
    "runs",
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    help="Keep the runs in this folder, and reuse the games that it holds.",
)
def main(names: tuple[str, ...], runs: Path | None) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for name in names or REPORTS:
            began = time.perf_counter()
            regenerate(name, runs or Path(scratch))
            click.echo(f"{name} took {time.perf_counter() - began:.0f} s\n")


if __name__ == "__main__":
    main()
