"""Time the table in Chromium, through whole games against master at 2 and 5 players, played by following the hints.

A time runs from the page sending an order to its having built the answer's boards. The server's own CPU time, which a
busy machine changes less, is listed too.
"""

import argparse
import shutil
import tempfile
import threading
import time
from collections import defaultdict
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
from playwright.sync_api import sync_playwright

from chronosim.commands.play import TableFlags, open_table
from chronosim.play import Server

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
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=4)
    games = parser.parse_args().games
    times: dict[str, list[float]] = defaultdict(list)
    order = Server._order

    def timed(server: Server, name: str) -> Any:
        start, answer = time.thread_time(), order(server, name)
        times[f"CPU of {name}"].append(1000 * (time.thread_time() - start))
        return answer

    with (
        sync_playwright() as playwright,
        tempfile.TemporaryDirectory() as folder,
        patch.object(Server, "_order", timed),
    ):
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for seed in range(games):
            server = open_table(TableFlags(players=(2, 5)[seed % 2], seed=seed, out=Path(folder, f"{seed}.txt")))
            threading.Thread(target=server.serve, daemon=True).start()
            page.goto(server.url)
            for name, took in page.evaluate(GAME):
                times[name].append(took)
            server.stop()
    print(f"{'ms':16} count  median   95%  slowest")
    for name, each in sorted(times.items()):
        print(f"{name:16}{len(each):6}", *(f"{took:6.0f}" for took in np.percentile(each, (50, 95, 100))))


if __name__ == "__main__":
    main()
