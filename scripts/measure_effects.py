"""Ask whether the quick players find the effects that `master` finds, and print the table of docs/players.md.

Each player plays the same changes of the rules at 3 players. One of its clear effects is *off* if that of `master`
differs from it clearly, and is less than half or more than twice as large. It is *reversed* if that of `master` is
clear too, and goes the other way.
"""

import tempfile

import click
import polars as pl

import chronosim

CHANGES = {
    "cost.travel": 0,
    "cost.exchange": 4,
    "cost.demolish": 0,
    "surcharge.forest": 0,
    "bonus.faith": 4,
    "bonus.renovate": 3,
    "readings.keep_cards": True,
    "income_needs_pawn": False,
}
GAMES = {"master": 300, "master:effort=1": 800, "greedy": 1200}  # for each variant; the first player is the yardstick


def effects(player: str, seed: int) -> pl.DataFrame:
    variants = [{"name": key, "set": {key: value}} for key, value in CHANGES.items()]
    study = chronosim.load_study(players=3, games=GAMES[player], seed=seed, strategies=[player], variant=variants)
    with tempfile.TemporaryDirectory() as folder:
        found = chronosim.run_study(study, out=folder).effects
    return found.with_columns(margin=(pl.col("high") - pl.col("low")) / 2)


@click.command(help=__doc__)
@click.option("--seed", default=1, show_default=True)
def main(seed: int) -> None:
    yardstick, *players = GAMES
    truth = effects(yardstick, seed)
    own, true = pl.col("difference"), pl.col("difference_right")
    differs = (own - true).abs() > (pl.col("margin") ** 2 + pl.col("margin_right") ** 2).sqrt()
    is_off = differs & ~(true / own).is_between(0.5, 2)
    is_reversed = pl.col("significant_right") & (own * true < 0)
    click.echo("| player | clear effects | off | reversed |\n| --- | ---: | ---: | ---: |")
    for player in players:
        clear = effects(player, seed).filter("significant").join(truth, on=["variant", "metric"])
        off, opposite = len(clear.filter(is_off)), len(clear.filter(is_reversed))
        click.echo(f"| `{player}` | {len(clear)} | {off} ({off / len(clear):.1%}) | {opposite} |")


if __name__ == "__main__":
    main()
