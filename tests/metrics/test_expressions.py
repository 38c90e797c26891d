"""A user's metric means what it says. SQL is held to DuckDB, and stored polars expressions to the originals."""

import math
import random
from pathlib import Path

import duckdb
import polars as pl
import pytest

from chronosim import InputError, open_run
from chronosim.metrics import Games
from chronosim.metrics.own import KEPT, _query, _validated, read_metric
from chronosim.runs import schemas

RUN = Path(__file__).parents[1] / "runs" / "format-2"
NUMBERS = ["cards", "bonus", "step", "round", '"column"', '"row"', "LENGTH(hand)", "river::INT"]  # two hold nulls
CONDITIONS = ["river", "forest", "verb = 'build'", "kind IN ('town', 'keep')", "kind < 'hamlet'", "era IS NULL", "TRUE"]
CONSTANTS = ["1", "2", "7", "-3", "0.1", "2.5", "100000"]


@pytest.fixture(scope="module")
def games():
    return Games(*next(open_run(RUN).batches()))


@pytest.fixture(scope="module")
def database():
    connection = duckdb.connect()
    connection.execute("CREATE TABLE actions AS FROM read_parquet(?)", [str(RUN / "actions" / "*.parquet")])
    return connection


def number(chance, depth, leaf):
    if depth == 0:
        return leaf()
    a, b, c = (number(chance, chance.randrange(depth), leaf) for _ in range(3))
    forms = ["({} + {})", "({} - {})", "({} * {})", "({} / NULLIF({}, 0))", "(- {})", "ABS({})", "({} % 4)"]
    forms += ["COALESCE({}, {})", "GREATEST({}, {})", "CASE WHEN {} < {} THEN {} END", "{} - {} * {}"]
    return chance.choice(forms).format(a, b, c)


def on_a_row(chance):
    return number(chance, chance.randrange(3), lambda: chance.choice([*NUMBERS, *CONSTANTS]))


def aggregate(chance):
    condition, value = chance.choice(CONDITIONS), on_a_row(chance)
    return chance.choice(
        [
            f"{chance.choice(['SUM', 'AVG', 'MIN', 'MAX', 'COUNT'])}({value})",
            f"SUM({condition})",
            f"SUM({value}) FILTER (WHERE {condition})",
            f"COUNT(DISTINCT {chance.choice(NUMBERS)})",
            "COUNT(*)",
        ]
    )


def random_side(chance):
    """An expression, and a query that gives its values with their games."""
    kind = chance.choice(["row", "condition", "constant", "game", "game", "mixed"])
    if kind == "game":
        text = f"{aggregate(chance)} - {number(chance, chance.randrange(2), lambda: aggregate(chance))}"
        return text, f"SELECT game, {text} AS value FROM actions GROUP BY game"
    if kind == "mixed":
        row, whole = f"{chance.choice(NUMBERS)} - {on_a_row(chance)}", aggregate(chance)
        totals = f"(SELECT game, {whole} AS whole FROM actions GROUP BY game)"
        return f"{row} - {whole}", f"SELECT game, {row} - whole AS value FROM actions JOIN {totals} USING (game)"
    text = {
        "row": on_a_row(chance),
        "constant": number(chance, 1, lambda: chance.choice(CONSTANTS)),
        "condition": f"NOT {chance.choice(CONDITIONS)} OR {on_a_row(chance)} > 2.25 AND {chance.choice(CONDITIONS)}",
    }[kind]
    return text, f"SELECT game, {text} AS value FROM actions"


def counted(games, **sides):
    return read_metric({"name": "mine", "table": "actions", **sides}, schemas()).count(games)


def test_random_sql_gives_what_duckdb_gives(games, database):
    def by_game(query):
        rows = database.sql(f"SELECT game, COALESCE(SUM(value::DOUBLE), 0), COUNT(*) FROM ({query}) GROUP BY game")
        found = {game: sums for game, *sums in rows.fetchall()}
        return zip(*(found[game] for game in games.numbers), strict=True)

    chance, checked = random.Random(1), 0
    for _ in range(250):
        (count, count_query), (per, per_query) = random_side(chance), random_side(chance)
        try:
            (top, values), (bottom, _) = by_game(count_query), by_game(per_query)
        except duckdb.OutOfRangeException:  # DuckDB refuses a product that outgrows 32 bits
            continue
        sides = {"count": count, "per": per} if min(bottom) > 1e-6 else {"count": count}
        ours = counted(games, **sides)
        assert list(ours[0]) == pytest.approx(top, abs=1e-6), sides
        assert list(ours[1]) == pytest.approx(bottom if "per" in sides else values), sides
        checked += 1
    assert checked > 200


@pytest.mark.parametrize(
    "sql",
    [
        "-step // 4",
        "CAST(step / 3 AS INT)",
        "ROUND(step / 2)",
        "verb LIKE 'tra%'",
        "action LIKE '%+%' -- a note",
        "column + row",
        "STRPOS(hand, 'R') - 2",
        "round BETWEEN 3 AND 4",
        "(2 < round) = (cards > 1)",
        "kind IS DISTINCT FROM 'town'",
        "IF(river, 1, -1)",
        "POWER(step, 7)",
        "MOD(-step, 3)",
        "cards - LAG(cards) OVER (PARTITION BY game, seat ORDER BY step)",
        "SUM(bonus) OVER (PARTITION BY game, seat ORDER BY step ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW)",
    ],
)
def test_further_sql_gives_what_duckdb_gives(games, database, sql):
    quoted = sql.replace("column + row", '"column" + "row"')
    values = f"SELECT {quoted}\n AS value FROM actions WHERE game IN {games.numbers.tolist()}"
    [(expected,)] = database.sql(f"SELECT SUM(value::DOUBLE) FROM ({values})").fetchall()
    assert counted(games, count=sql)[0].sum() == pytest.approx(expected)


def test_a_division_by_zero_is_refused(games):
    with pytest.raises(InputError, match="division by 0"):
        counted(games, count="bonus / cards")


def from_a_plugin(games, count, per=None):
    expressions = {"count": count} | ({} if per is None else {"per": per})
    table = _validated({"name": "mine", "table": "actions", **dict.fromkeys(expressions, KEPT)})
    return _query(table, expressions, schemas())[0](games)


def test_a_plugins_counts_have_a_sign_and_its_constants_count_on_every_row(games):
    rows = games.tables["actions"]
    top, bottom = from_a_plugin(games, (pl.col("river").sum() - pl.len()) / 2, pl.lit(1))
    assert (top.sum(), bottom.sum()) == ((rows["river"].sum() - rows.height) / 2, rows.height)
    assert from_a_plugin(games, pl.col("step") ** 6)[0].sum() == sum(step**6 for step in rows["step"])
    assert from_a_plugin(games, pl.col("step") * 10**9)[0].sum() == rows["step"].sum() * 10**9


STEP, CARDS, VERB = pl.col("step"), pl.col("cards"), pl.col("verb")


@pytest.mark.parametrize(
    "expression",
    [
        (STEP + 1) / 2.5 - STEP // 2 * (STEP % 3) + (-CARDS).abs() ** 2 + STEP.sqrt().round(1),
        ~((STEP > 1) & (CARDS <= 2) | (VERB != "build")) ^ pl.col("era").eq_missing(None),
        STEP.max() - STEP.min() + CARDS.sum() + CARDS.mean() + CARDS.median() + CARDS.std(0) + STEP.last() + pl.len(),
        pl.col("row").count() - pl.col("row").len() + VERB.n_unique() + STEP.quantile(0.3) + (CARDS > 3).any(),
        STEP.diff().over("seat").clip(None, 5) + CARDS.cum_sum().over("seat", order_by="hand").clip(1, 9),
        STEP.shift(-1, fill_value=0) + STEP.shift(2).fill_null(1) + pl.col("row").fill_null(strategy="forward"),
        VERB.is_in(["build", "upgrade"]) & CARDS.is_in([1, 2]) & STEP.is_between(3, 40, "left"),
        STEP.filter("river").sum() + STEP.sort(descending=True).get(0) + STEP.sort_by("cards", "step").tail(2).sum(),
        STEP.top_k(2).sum() + CARDS.unique().sum() + CARDS.rank("dense", descending=True).max(),
        pl.when(CARDS > 1).then(pl.lit(1, pl.Int64)).otherwise(None).cast(pl.Float64).alias("dear"),
        pl.max_horizontal(CARDS, "bonus") + pl.sum_horizontal(CARDS, "row") + pl.coalesce("row", 0),
        pl.col("hand").str.count_matches("M", literal=True) + pl.col("action").str.contains("^b") + STEP.sign(),
    ],
)
def test_the_expressions_that_older_runs_hold_are_read_without_polars_own_reader(games, expression):
    stored = counted(games, count="polars:" + expression.meta.serialize(format="json"))
    original = from_a_plugin(games, expression)
    assert [list(side) for side in stored] == [pytest.approx(list(side)) for side in original]
    assert math.fsum(original[0]) != 0
