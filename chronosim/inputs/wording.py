"""The words of an error message: a value as the user wrote it, and the name that they probably meant."""

import difflib
import json
from collections.abc import Iterable, Mapping

LONGEST_QUOTE = 120
MOST_CHOICES_LISTED = 14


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
        return f"{{ {', '.join(f'{key} = {spell(item)}' for key, item in value.items())} }}"
    return str(value)


def quote(value: object) -> str:
    """A user's value for a message, cut short if it is long."""
    text = spell(value)
    return text if len(text) <= LONGEST_QUOTE else f"{text[: LONGEST_QUOTE - 3]}..."


def near_match(word: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown word: the nearest known one, or all of them when they are few."""
    names = {fold(name): name for name in known}
    word = fold(word[:LONGEST_QUOTE])
    nearest = (
        difflib.get_close_matches(word, names, n=1, cutoff=0.8)
        or [name for name in names if word and f".{word}." in f".{name}."][:2]
        or difflib.get_close_matches(word, names, n=1)
    )
    if nearest:
        return f"; did you mean {' or '.join(quote(names[name]) for name in nearest)}?"
    if 0 < len(names) <= MOST_CHOICES_LISTED:
        return f"; choose from {', '.join(names.values())}"
    return ""
