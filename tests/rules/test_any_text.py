"""Whatever text a reader is given, it returns a result or raises InputError."""

import json
import warnings
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chronosim import InputError, load_rules
from chronosim.inputs.text import decode, shipped_configs
from chronosim.rules.keys import ENTRIES, TABLES
from chronosim.rules.maps.map import Map, draw_map
from chronosim.rules.maps.text import parse_map
from chronosim.rules.model import RULES
from chronosim.studies.file import StudyFile
from chronosim.studies.load import study_from_flags
from chronosim.studies.study import Study

quick = settings(derandomize=True, max_examples=250, deadline=None, database=None)

RULE_KEYS = st.sampled_from([*RULES, *sorted(TABLES)]) | st.sampled_from(
    ["map", "start_ecus", *(key for key in ENTRIES if not key[-2].isdigit())]
)
WORDS = ["", " ", "valley", "random", "random:x=1", "2-5", "5-2", "era", "baseline", "..", "/", "~x", "x" * 300, "\\n"]
SCALARS = st.sampled_from(
    ["0", "1", "2", "3", "7", "-1", "1000", "1.5", "nan", "inf", "true", "2024-01-01", "07:32:00", "9" * 30]
) | st.sampled_from(WORDS).map('"{}"'.format)
TOML_VALUES = st.recursive(
    SCALARS,
    lambda inner: (
        st.lists(inner, max_size=5).map(lambda items: f"[{', '.join(items)}]")
        | st.dictionaries(RULE_KEYS | st.sampled_from(["name", "rows", "set", "2p"]), inner, max_size=2).map(
            lambda table: "{" + ", ".join(f"{key} = {value}" for key, value in table.items()) + "}"
        )
    ),
    max_leaves=6,
)


def toml_of(keys):
    lines = st.dictionaries(keys, TOML_VALUES, max_size=2)
    return lines.map(lambda table: "".join(f"{key} = {value}\n" for key, value in table.items()))


@st.composite
def damaged(draw, name):
    text = (shipped_configs() / name).read_text(encoding="utf-8")
    start = draw(st.integers(0, len(text)))
    return text[:start] + draw(st.text(max_size=3)) + text[start + draw(st.integers(0, 20)) :]


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("texts") / "any.toml"


@quick
@given(st.binary() | st.builds(str.encode, st.text(), st.sampled_from(["utf-16", "utf-8-sig", "utf-16-be"])))
def test_any_bytes(data):
    with suppress(InputError):
        assert not {"\r", "\0"} & set(decode(data))


@quick
@given(st.text() | st.lists(st.sampled_from([*'..fmH~,,,;\t\n\n\n #"12ab\r\0', "a,b", "sep=", "\u00b2"])).map("".join))
def test_any_map(text):
    with suppress(InputError):
        board = Map("any", parse_map(text).rows)
        assert parse_map(draw_map(board)).rows == board.rows


@quick
@given(st.text() | damaged("published.toml") | toml_of(RULE_KEYS))
def test_any_rules_file(path, text):
    path.write_text(text, encoding="utf-8")
    with suppress(InputError), warnings.catch_warnings(action="ignore"):
        assert load_rules(path).at(3).players == 3


STUDY_TEXTS = st.one_of(
    damaged("surcharges.toml"),
    toml_of(st.sampled_from(list(StudyFile.model_fields))),
    st.builds(
        str.__add__,
        st.sampled_from(["[vary]\n", "[set]\n", "[[variant]]\nname = 'x'\n[variant.set]\n"]),
        toml_of(RULE_KEYS),
    ),
)


@settings(quick, max_examples=400)
@given(STUDY_TEXTS)
def test_any_study(path, text):
    path.write_text(text, encoding="utf-8")
    with suppress(InputError):
        study = study_from_flags(path)
        assert Study.from_data(json.loads(json.dumps(study.to_data(), allow_nan=False))) == study


@quick
@given(
    st.sampled_from(["sets", "varies", "strategies", "plugins", "players", "rules"]),
    st.text() | st.builds("{}={}".format, RULE_KEYS, st.text() | st.lists(TOML_VALUES, max_size=3).map(",".join)),
)
def test_any_flag(flag, text):
    with suppress(InputError):
        assert study_from_flags(**{flag: text if flag in ("players", "rules") else [text]}).arms
