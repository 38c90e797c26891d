"""The words of an error message: a value as the user wrote it, and the name that they probably meant."""

import json
import re
from collections.abc import Iterable, Mapping
from difflib import SequenceMatcher

LONGEST_QUOTE = 120
MOST_CHOICES_LISTED = 14
NEAR = 0.75


def fold(name: str) -> str:
    """The one spelling of a key or word: any letter case, `color` for `colour`, and `-` or a space for `_`."""
    parts = name.lower().replace("color", "colour").replace("-", " ").split(".")
    return ".".join("_".join(part.split()) for part in parts)


def spell(value: object) -> str:
    """A value as TOML, on one line."""
    if isinstance(value, bool | str):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(spell, value))}]"
    if isinstance(value, Mapping):
        keys = [key if re.fullmatch(r"[\w-]+", str(key), re.ASCII) else spell(key) for key in value]
        return f"{{ {', '.join(f'{key} = {spell(item)}' for key, item in zip(keys, value.values(), strict=True))} }}"
    return '"none"' if value is None else str(value)


def quote(value: object) -> str:
    """A user's value for a message, cut short if it is long."""
    text = "None" if value is None else spell(value)
    return text if len(text) <= LONGEST_QUOTE else f"{text[: LONGEST_QUOTE - 3]}..."


def near_match(word: str, known: Iterable[str], otherwise: str | None = None) -> str:
    """The end of a message about an unknown word: a known one that is really near, or else `otherwise`.

    Without that, it lists the known words if they are few.
    """
    names = {fold(name): name for name in known}
    word = fold(word[:LONGEST_QUOTE])
    likeness = {name: _likeness(word, name) for name in names}
    nearest = [name for name in sorted(names, key=lambda name: -likeness[name])[:1] if likeness[name] >= NEAR]
    nearest = nearest or [name for name in names if word and f".{word}." in f".{name}."][:2]
    if nearest:
        return f"; did you mean {' or '.join(quote(names[name]) for name in nearest)}?"
    if otherwise is not None:
        return otherwise
    choices = [name for key, name in names.items() if key.rpartition(".")[0] == word.rpartition(".")[0] != ""]
    choices = choices or list(names.values())
    return f"; choose from {', '.join(choices)}" if 0 < len(choices) <= MOST_CHOICES_LISTED else ""


def _likeness(word: str, name: str) -> float:
    """From 0 to 1. Dotted keys are only as alike as their least alike parts: a shared table makes nothing near."""
    ours, theirs = word.split("."), name.split(".")
    if len(ours) != len(theirs):
        return NEAR if SequenceMatcher(None, word, name).ratio() >= 0.9 else 0  # as when a dot is left out
    return min(map(_part_likeness, ours, theirs))


def _part_likeness(word: str, name: str) -> float:
    is_slip = word and (name.startswith(word) or sorted(word) == sorted(name))  # cut short, or letters swapped
    return max(SequenceMatcher(None, word, name).ratio(), NEAR + 0.01 if is_slip else 0)
