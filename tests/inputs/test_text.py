import codecs

import pytest

from chronosim import InputError, load_rules, load_study
from chronosim.inputs.text import decode, parse_value, split_commas

SAVED_AS = {
    "UTF-8 with a mark": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 big-endian": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "UTF-16 without a mark": lambda text: text.encode("utf-16-le"),
    "UTF-32": lambda text: text.encode("utf-32"),
    "Windows-1252": lambda text: text.encode("cp1252"),
}


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
def test_any_encoding_in_any_folder(save, tmp_path):
    folder = tmp_path / "mes règles [v2]"
    (folder / "cartes").mkdir(parents=True)
    (folder / "cartes" / "forêt (1).txt").write_bytes(save("# la forêt\nf.\n.H\n"))
    (folder / "rules.toml").write_bytes(save("# écus\nstart_ecus = 9\nmap = 'cartes\\forêt (1).txt'\n"))
    rules = load_rules(folder / "rules.toml")
    assert rules == load_rules(None, {"start_ecus": 9, "map": ["f.", ".H"]})
    assert rules.map.name == "forêt (1)"


@pytest.mark.parametrize(
    ("content", "messages"),
    [
        (b'cubes = 3\nmap = "C:\\Users\\me\\map.txt"\n', ["line 2", "backslash", "'single quotes'"]),
        (b'map = "maps\\new.txt"\n', ["control character", "backslash"]),
        (b'map = "maps\\board.txt"\n', ["control character", "backslash"]),
        (b"map = lakes\n", ["line 1", 'text goes in "quotes"', "map = lakes"]),
        ("map = \u201clakes\u201d\n".encode(), ["line 1", "straight quotes"]),
        (b"[readings]\nkeep_cards = True\n", ["line 2", "lower case"]),
        (b"income_rounds = 4, 7\n", ["in brackets"]),
        (b"```toml\ncubes = 3\n```\n", ["line 1", "code fence"]),
        (b"cubes: 3\n", ["key = value"]),
        (b"cubes = 3\ncubes = 4\n", ["line 2", "only once"]),
        (b"income_rounds = [4,\n\n", ["line 1", "not valid TOML"]),
        (b"PK\x03\x04rest of a workbook", ["save it as plain text or CSV"]),
        (b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x81", ["is not text"]),
        pytest.param(b"#" * 1_000_001, ["over the limit of 1 MB"], id="too large"),
        pytest.param(b"cubes = " + b"9" * 5000, ["too long"], id="long number"),
        pytest.param(b"cubes = 0x" + b"f" * 5000, ["too long"], id="long hexadecimal"),
        pytest.param(b"cubes = " + b"[" * 5000, ["nested"], id="deep list"),
        pytest.param(b"a." * 1500 + b"a = 1", ["nested"], id="deep key"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(content, messages, tmp_path):
    path = tmp_path / "house.toml"
    path.write_bytes(content)
    with pytest.raises(InputError) as caught:
        load_rules(path)
    assert str(caught.value).startswith(f"{path}: ")
    assert [message for message in messages if message not in str(caught.value)] == []


@pytest.mark.parametrize(
    "text", ["f", "m\tf\t.\nmf\t\t.\n", "# forêt €\ncubes = 3\n", "# °\n.~.~f.f.m\n", "mf.~\n….\n"]
)
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_a_short_file_is_not_taken_for_another_language(text, encoding):
    assert decode(text.encode(encoding)) == text


def test_an_accent_is_found_however_it_is_composed(tmp_path):
    (tmp_path / "fore\u0302t.txt").write_text("ff", encoding="utf-8")
    assert load_rules(None, {"map": tmp_path / "for\u00eat.txt"}).map.rows == ("ff",)


def test_no_break_spaces_are_spaces(tmp_path):
    (tmp_path / "house.toml").write_text("cubes\u00a0=\u202f3", encoding="utf-8")
    assert load_rules(tmp_path / "house.toml").cubes == 3


def test_a_missing_file_gets_its_neighbour_as_a_near_match(tmp_path):
    (tmp_path / "house.toml.txt").touch()
    with pytest.raises(InputError, match=r'did you mean "house\.toml\.txt"'):
        load_rules(tmp_path / "house.toml")
    with pytest.raises(InputError, match="is a folder, not a rules file"):
        load_rules(tmp_path)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("3", 3),
        (" [4, 5] ", [4, 5]),
        ("{2p=[4,6]}", {"2p": [4, 6]}),
        ("True", True),
        ("era", "era"),
        ('"era"', "era"),
        (r"C:\maps\new.txt", r"C:\maps\new.txt"),
        ("[old] map.txt", "[old] map.txt"),
        ("map #2.txt", "map #2.txt"),
        ("2 #maps.txt", "2 #maps.txt"),
    ],
)
def test_a_flags_value_is_toml_or_a_bare_word(text, value):
    assert parse_value(text) == value


def test_commas_inside_brackets_and_quotes_do_not_split():
    assert split_commas("""0, [1,2],{a=1,b=2},"x,y",l'eau,l'air""") == [
        "0",
        "[1,2]",
        "{a=1,b=2}",
        '"x,y"',
        "l'eau",
        "l'air",
    ]


@pytest.mark.parametrize("content", ["hunter2 is the password\n", 'hunter2 = "hunter2"\n', "hunter2,hunter2\n"])
@pytest.mark.parametrize("key", ["rules", "maps", "plugins", "study"])
def test_no_error_quotes_a_file_of_another_kind(tmp_path, content, key):
    (tmp_path / "private.txt").write_text(content, encoding="utf-8")
    (tmp_path / "study.toml").write_text(f'{key} = "private.txt"', encoding="utf-8")
    with pytest.raises(InputError, match=r"private\.txt") as caught:
        load_study(tmp_path / ("private.txt" if key == "study" else "study.toml"))
    assert "hunter" not in str(caught.value)


def test_a_rules_file_may_have_any_name(tmp_path):
    (tmp_path / "house.txt").write_text("[Cost]\ntravel = 3", encoding="utf-8")
    assert load_rules(tmp_path / "house.txt").cost.travel == 3
