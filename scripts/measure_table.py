"""Measure the CPU time of the table's answers, by following the hints against master at 2 and 5 players."""

import tempfile
import time
from collections import defaultdict
from pathlib import Path
from typing import Any

import click
import numpy as np

from chronosim.commands.play import TableFlags, open_table
from chronosim.play import TableServer


def ask(server: TableServer, name: str, text: str, times: dict[str, list[float]]) -> Any:
    origin, request = f"http://localhost:{server.port}", {"version": server.sitting.version, "seat": 0, "text": text}
    start = time.process_time()
    answer = server.app.test_client().post(
        f"/{name}?token={server.token}", base_url=origin, headers={"Origin": origin}, json=request
    )
    times[name].append(1000 * (time.process_time() - start))
    return answer.json


@click.command(help=__doc__)
@click.option("--games", default=4)
def main(games: int) -> None:
    times: dict[str, list[float]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(games):
            server = open_table(TableFlags(players=(2, 5)[seed % 2], seed=seed, out=Path(folder, f"{seed}.txt")))
            while not server.sitting.game.over:
                if server.sitting.game.actor != 0:
                    ask(server, "rival", "", times)
                    continue
                move = ask(server, "hint", "", times)["hint"][0]
                ask(server, "preview", move, times)
                ask(server, "act", move, times)
    print(f"{'ms':8} count median    95% slowest")
    for name, each in sorted(times.items()):
        print(f"{name:8}{len(each):6}", *(f"{took:6.0f}" for took in np.percentile(each, (50, 95, 100))))


if __name__ == "__main__":
    main()
