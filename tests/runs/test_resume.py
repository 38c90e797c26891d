import json
import shutil

import pytest

import chronosim
from chronosim import open_run
from chronosim.runs import build_differences, fingerprint
from chronosim.runs.errors import RunError
from tests.runs.helpers import PLUGIN, assert_same_rows, invoke, offered_command, parts, run, snapshot


def edit_manifest(folder, change):
    manifest = json.loads((folder / "run.json").read_text(encoding="utf-8"))
    change(manifest)
    (folder / "run.json").write_text(json.dumps(manifest), encoding="utf-8")


def test_a_finished_run_plays_nothing(study, copy):
    before = snapshot(copy, "*.parquet")
    for flags in (study, ()):
        assert "all its 120 games already" in run(copy, *flags, "--resume").stderr
    assert snapshot(copy, "*.parquet") == before


def test_a_barely_begun_run_starts_and_more_games_extend_it(study, unbroken, tmp_path):
    (tmp_path / "results").mkdir()
    (tmp_path / "results" / ".000000000-000000023.parquet.0123abcd.unfinished").write_bytes(b"PAR1")
    run(tmp_path, *study, "--games", 7, "--resume")
    before = snapshot(tmp_path, "*.parquet")
    assert "the other 92 of 120" in run(tmp_path, "--games", 30, "--resume").stderr
    assert before.items() <= snapshot(tmp_path, "*.parquet").items()
    assert_same_rows(tmp_path, unbroken)


def test_restating_the_strategy_adds_no_games_that_were_not_asked_for(tmp_path):
    run(tmp_path, "--strategy", "random", "--players", 2, "--games", 3, "--vary", "cost.travel=2", "--no-learn")
    run(tmp_path, "--strategy", "random", "--vary", "cost.travel=2,3", "--resume")
    assert open_run(tmp_path).results.collect()["game"].n_unique() == 3 * 3


@pytest.mark.parametrize(
    ("flags", "difference"),
    [
        (("--set", "surcharge.forest=0"), "surcharge.forest = [0, 0, 0, 0] (was [1, 1, 0, 0])"),
        (("--set", "map=lakes"), 'map = "lakes" (was "valley")'),
        (("--seed", 2), "seed = 2 (was 1)"),
        (("--players", 2), "players = [2] (was [2, 3])"),
        (("--strategy", "random"), 'strategies = [["moody", "random"]] (was [["moody"]])'),
        (("--games", 29), "games = 29 (was 30)"),
        (("--vary", "cubes=9"), 'the variant "cost.travel=2" is no longer given'),
    ],
)
def test_another_study_is_refused_by_name(study, copy, flags, difference):
    before = snapshot(copy)
    assert difference in run(copy, *study, *flags, "--resume", code=2).stderr
    assert snapshot(copy) == before


def test_a_plugin_may_move_but_not_change(study, copy, tmp_path):
    moved = shutil.copyfile(PLUGIN, tmp_path / "moody.py")
    flags = ("--plugin", moved, *study[2:], "--resume")
    run(copy, *flags)
    moved.write_bytes(moved.read_bytes() + b"# improved\n")
    for each in (flags, ["--resume"]):
        assert f"{moved} has changed" in run(copy, *each, code=2).stderr


def test_a_module_that_a_plugin_imports_may_not_change_either(tmp_path):
    (tmp_path / "my_taste.py").write_text("PLACE = -1\n", encoding="utf-8")
    (tmp_path / "picky.py").write_text(
        "import chronosim, my_taste\n"
        "class Picky(chronosim.Strategy):\n"
        "    name = 'picky'\n"
        "    def choose(self, view): return view.legal_actions()[my_taste.PLACE]\n",
        encoding="utf-8",
    )
    run(tmp_path / "run", "--plugin", tmp_path / "picky.py", "--strategy", "picky", "--games", 1)
    (tmp_path / "my_taste.py").write_text("PLACE = 0\n", encoding="utf-8")
    assert "picky.py or a module that it imports has changed" in run(tmp_path / "run", "--resume", code=2).stderr


def test_another_version_is_refused(copy):
    edit_manifest(copy, lambda manifest: manifest.update(version="0.0.1"))
    assert f"version {chronosim.__version__} (was 0.0.1)" in run(copy, "--resume", code=2).stderr


@pytest.fixture
def build(tmp_path, monkeypatch):
    """A copy of chronosim's files, from which fingerprints are taken."""
    package = shutil.copytree(fingerprint._PACKAGE, tmp_path / "build", ignore=shutil.ignore_patterns("*.so", "*.pyc"))
    monkeypatch.setattr(fingerprint, "_PACKAGE", package)
    return package


@pytest.mark.parametrize(
    ("player", "used", "unused"),
    [("greedy", "weights.json", "master.model"), ("master:effort=1", "master.model", "weights.json")],
)
def test_only_a_change_to_what_played_is_refused(tmp_path, build, player, used, unused):
    def change(name):
        with next(build.rglob(name)).open("ab") as file:
            file.write(b" ")

    run(tmp_path / "run", "--strategy", player, "--players", 2, "--games", 1)
    change(unused)
    assert "changed" not in run(tmp_path / "run", "--games", 2, "--resume").stderr
    change("bits.pxd")
    assert "chronosim's code has changed" in run(tmp_path / "run", "--games", 3, "--resume").stderr
    change(used)
    assert f"{used} has changed" in run(tmp_path / "run", "--games", 4, "--resume", code=2).stderr


@pytest.mark.parametrize("damaged", ["actions/*", "run.json"])
def test_a_damaged_confirmation_is_played_again(tmp_path, damaged):
    flags = ("--strategy", "random", "--confirm", "greedy", "--players", 2, "--games", 20, "--vary", "start_ecus=40")
    invoke("run", *flags, "--out", tmp_path / "run", "--workers", 1)
    whole = shutil.copytree(tmp_path / "run/confirmation/1", tmp_path / "whole")
    file = next((tmp_path / "run/confirmation/1").glob(damaged))
    file.write_bytes(file.read_bytes()[:100])
    assert "played again" in invoke("run", "--out", tmp_path / "run", "--resume", "--workers", 1).stderr
    assert_same_rows(tmp_path / "run/confirmation/1", whole)


def test_other_code_may_go_on_only_if_the_saved_games_come_out_the_same(unbroken, copy):
    edit_manifest(copy, lambda manifest: manifest["fingerprint"].update({fingerprint.CODE: ["older"]}))
    assert "of its games still come out the same" in run(copy, "--games", 31, "--resume").stderr
    edit_manifest(copy, lambda manifest: manifest["study"]["rules"].update(start_ecus=9))  # as if the engine differed
    before = snapshot(copy)
    assert "comes out differently, so chronosim's code" in run(copy, "--games", 32, "--resume", code=2).stderr
    assert snapshot(copy) == before
    assert build_differences(chronosim.open_run(unbroken), chronosim.open_run(copy)) == [fingerprint.CODE]


def test_a_plugin_whose_data_has_changed_is_refused_and_one_that_never_repeats_itself_is_not(tmp_path):
    taste, plugin = tmp_path / "taste.txt", tmp_path / "picky.py"
    plugin.write_text(
        "import chronosim, pathlib, random\n"
        "class Picky(chronosim.Strategy):\n"
        "    name = 'picky'\n"
        "    def choose(self, view):\n"
        f"        seed = pathlib.Path({str(taste)!r}).read_text()\n"
        "        return random.Random(seed or None).choice(view.legal_actions())\n",
        encoding="utf-8",
    )
    taste.write_text("sweet", encoding="utf-8")
    run(tmp_path / "run", "--plugin", plugin, "--strategy", "picky", "--games", 2, "--players", 2)
    taste.write_text("sour", encoding="utf-8")
    assert "that a plugin uses has changed" in run(tmp_path / "run", "--games", 3, "--resume", code=2).stderr
    taste.write_text("", encoding="utf-8")
    assert "differently each time" in run(tmp_path / "run", "--games", 3, "--resume").stderr


def test_damaged_and_missing_parts_are_named_and_played_again(unbroken, copy):
    first, last = parts(copy)[0].name, parts(copy)[-1].name
    content = bytearray((copy / "actions" / first).read_bytes())
    content[len(content) // 2] ^= 1
    (copy / "actions" / first).write_bytes(content)
    (copy / "turns" / last).unlink()
    with pytest.raises(RunError, match=first):
        chronosim.open_run(copy)
    message = invoke("report", copy, code=3).stderr
    assert f"actions/{first} is damaged" in message
    assert f"turns/{last} is missing" in message
    invoke(*offered_command(message), "--no-report")
    assert_same_rows(copy, unbroken)


def test_a_journal_counts_up_to_the_line_that_was_cut_short(unbroken, copy):
    """As a kill leaves it: run.json knows no part, and the last part's files are there but don't count."""
    listed = json.loads((copy / "run.json").read_text(encoding="utf-8"))["parts"]
    edit_manifest(copy, lambda manifest: manifest.update(parts=[]))
    (copy / "journal.jsonl").write_text("\n".join(map(json.dumps, listed))[:-9], encoding="utf-8")
    assert chronosim.open_run(copy).results.collect()["game"].max() == listed[-2]["last"]
    run(copy, "--resume")
    assert_same_rows(copy, unbroken)


@pytest.mark.parametrize("content", [None, b"", b"[]", b'{"format": 1}', b'{"format": "one"}', b"\xff\xfe"])
def test_games_without_a_sound_run_json_are_left_alone(study, copy, content):
    (copy / "run.json").unlink() if content is None else (copy / "run.json").write_bytes(content)
    before = snapshot(copy)
    assert "run.json is" in run(copy, *study, "--resume", code=3).stderr
    assert snapshot(copy) == before


def test_a_newer_format_is_refused(copy):
    edit_manifest(copy, lambda manifest: manifest.update(format=99, version="9.0", parts=None))
    for words in (("report", copy), ("run", "--out", copy, "--resume")):
        assert "format 99, from a newer chronosim (9.0)" in invoke(*words, code=2).stderr
