"""Time the table in Chromium, through whole games against master at 2 and 5 players, played by following the hints.

A time runs from the page sending an order to its having built the answer's boards.
"""

import shutil
import tempfile
import threading
from collections import defaultdict
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

from chronosim.commands.play import TableFlags, open_table

GAME = """async () => {
    const times = [], timed = async (name, order) => {
        const start = performance.now(), answer = await order();
        times.push([name, performance.now() - start]);
        return answer;
    };
    $("#pace").selectedOptions[0].value = 1e7;
    await queue;
    while (!state.outcome) {
        showAt(frames.length - 1);
        if (state.rival) await timed("a rival's turn", () => send("rival"));
        else {
            const { hint } = await timed("a hint", () => send("hint"));
            await timed("a preview", () => propose(hint[0]));
            await timed("a move", () => play(hint[0]));
        }
    }
    await timed("the review", () => fetch($("#review").href));
    return times;
}"""


def main() -> None:
    times = defaultdict(list)
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for seed, players in enumerate((2, 5, 2, 5)):
            server = open_table(TableFlags(players=players, seed=seed, out=Path(folder, f"{seed}.txt")))
            threading.Thread(target=server.serve, daemon=True).start()
            page.goto(server.url)
            for name, took in page.evaluate(GAME):
                times[name].append(took)
            server.stop()
    print(f"{'ms':16} count  median   95%  slowest")
    for name, each in times.items():
        print(f"{name:16}{len(each):6}", *(f"{took:6.0f}" for took in np.percentile(each, (50, 95, 100))))


if __name__ == "__main__":
    main()
