from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chronosim import InputError, load_rules
from chronosim.rules.maps.map import BUILT_IN_MAPS, Map, built_in_map, draw_map
from chronosim.rules.maps.text import parse_map

ROWS = ("mf.~", "..H~", "....")

SAME_MAP = {
    "blank lines and a comment": "\n\n# a, b; c\nmf.~\n..H~\n....\n\n  \n",
    "indented": "    mf.~\n    ..H~  \n\t....\n",
    "indented by tabs": "\tmf.~\n\t..H~\n\t....\n",
    "spaced": "m f . ~\n. . H ~\n.\u00a0. . .\n",
    "either case": "MF.~\n..h~\n....\n",
    "double-spaced": "mf.~\n\n..H~\n\n....\n\n",
    "a word processor's ellipsis": "mf.~\n..H~\n\u2026.\n",
    "typed labels": "  abcd\n1 mf.~\n2 ..H~\n\n3 ....\n",
    "row numbers and a tab": "1\tmf.~\n2\t..H~\n3\t....\n",
    "commas": "m,f,,~\n,,H,~\n,,,\n",
    "semicolons": "sep=;\nm;f;;~\n;;H;~\n;;;\n",
    "tabs": "m\tf\t\t~\n\t\tH\t~\n\t\t\t\n",
    "a blank line between a spreadsheet's rows": "m,f,,~\n \n,,H,~\n,,,\n",
    "quoted": '"# a note, quoted",,,\n"m", "f", "", "~"\n"","","H","~"\n"","","",""\n',
    "some dots": "m,f,.,~\n,,H,~\n,,,\n",
    "column letters": "A,B,C,D\nm,f,,~\n,,H,~\n,,,\n",
    "row numbers": "1,m,f,,~\n2,,,H,~\n3,,,,\n,,,,\n",
    "both": ";A;B;C;D\n1;m;f;;~\n2;;;H;~\n3;;;;\n",
    "both, by tabs": "\ta\tb\tc\td\n1\tm\tf\t\t~\n2\t\t\tH\t~\n3\t\t\t\t\n",
    "a corner caption": "row,a,b,c,d\n1,m,f,,~\n2,,,H,~\n3,,,,\n",
    "labels with margins": ",,,,,,\n,,A,B,C,D,\n,1,m,f,,~,\n,2,,,H,~,\n,3,,,,,\n,,,,,,\n",
    "letters with margins": ",A,B,C,D,\n,m,f,,~,\n,,,H,~,\n,,,,,\n",
    "dots with margins": ",,,,,\n,m,f,.,~,\n,.,.,H,~,\n,.,.,.,.,\n,,,,,\n",
    "whole rows in one column": '"mf.~"\n"..H~"\n"...."\n',
    "whole rows with trailing commas": "mf.~,\n..H~,\n....,\n",
}


@pytest.mark.parametrize("text", SAME_MAP.values(), ids=SAME_MAP)
def test_a_map_as_people_save_it(text):
    assert parse_map(text).rows == ROWS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# only a note\n", "the map has no rows"),
        ("# note\n...\n....\n....\n", "line 2: a ragged row of 3 cells, against 4 in the other rows"),
        ("m,f,\n,\nm,,\n", "line 2: a ragged row of 2 cells"),
        ("a,b\nm,f,f\nm,f,f\n", "line 2: a ragged row of 3 cells, against 2 column letters"),
        ("....\n..r.\n", 'line 2, cell 3: unknown symbol "r"; a cell is one of . (plain), f (forest)'),
        ("m,f,.\nm,Forest,.\n", 'line 2, cell 2: unknown symbol "Forest"'),
        ("m\tf\t.\nmf\t\t.\n", 'line 2, cell 1: unknown symbol "mf"'),
        ("Our board\n....\n", "a title or note needs a line that starts with #"),
        ("....\n#..f\n....\n", 'line 2: unknown symbol "#"'),
        ("....\n....\n\n....\n", "line 3: a blank line inside the map"),
        ("m,f\n#REF!,f\nm,f\n", 'line 2, cell 1: unknown symbol "#REF!"'),
        ("Our board,,\n,a,b\n1,m,f\n2,m,f\n3,m,f\n", 'not "Our board"; a title or note needs'),
        ("1 ....\n3 ....\n", 'line 2: should start with the row number 2, not "3"'),
        ("a,b,d\n.,.,.\n", "line 1: column letters must run a, b, c"),
        ("." * 27, "27 columns, over the limit of 26 by 26"),
        (".\n" * 27, "27 rows and 1 columns, over the limit of 26 by 26"),
        (("H" * 20 + "\n") * 3 + "H" + "." * 19, "61 printed hamlets, over the limit of 60"),
    ],
)
def test_a_bad_map_names_the_file_line_and_cause(text, message, tmp_path):
    path = tmp_path / "board.csv"
    path.write_text(text, encoding="utf-8")
    with pytest.raises(InputError) as caught:
        load_rules(None, {"map": path})
    assert str(caught.value).startswith(f"{path}: ")
    assert message in str(caught.value)


def test_an_empty_edge_that_may_be_margin_gets_a_warning():
    with pytest.warns(UserWarning, match="3 rows by 3 columns, taking its empty last row and last column for plain"):
        assert load_rules(None, {"map": ["m,f,", ",H,", ",,"]}).map.rows == ("mf.", ".H.", "...")
    assert parse_map(",a,b,c\n1,m,f,\n2,,H,\n3,,,").empty_edges == ()


def test_rows_may_be_written_in_place():
    assert load_rules(None, {"map": list(ROWS)}).map.rows == ROWS
    assert load_rules(None, {"map": "\n".join(ROWS)}).map.rows == ROWS


def test_the_built_in_maps_are_of_one_size_and_differ():
    boards = [built_in_map(name).rows for name in BUILT_IN_MAPS]
    assert [(len(rows), len(rows[0]), "".join(rows).count("H")) for rows in boards] == [(16, 20, 10)] * 3
    for one, other in combinations(map("".join, boards), 2):
        marked = [(a, b) for a, b in zip(one, other, strict=True) if (a, b) != (".", ".")]
        assert sum(a == b for a, b in marked) < len(marked) / 8


maps = st.integers(1, 26).flatmap(
    lambda width: st.lists(st.text("..fm~H", min_size=width, max_size=width), min_size=1, max_size=26)
)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(maps, st.sampled_from(",;\t"), st.sampled_from([".", ""]), st.booleans(), st.booleans())
def test_any_map_comes_back_from_a_drawing_or_a_spreadsheet(rows, separator, plain, letters, numbers):
    rows = tuple(row if index < 2 else row.replace("H", ".") for index, row in enumerate(rows))
    assert parse_map(draw_map(Map("any", rows))).rows == rows
    sheet = [[str(number)] * numbers + [cell.replace(".", plain) for cell in row] for number, row in enumerate(rows, 1)]
    heading = [[""] * numbers + list("ABCDEFGHIJKLMNOPQRSTUVWXYZ"[: len(rows[0])])] * letters
    if len(rows[0]) > 1:  # one column has no separator to know it by
        assert parse_map("\n".join(map(separator.join, heading + sheet))).rows == rows
