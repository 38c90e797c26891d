"""Users' files as people save them: any common encoding and line ending, and paths typed on any system."""

import os
import re
import tomllib
import unicodedata
from collections.abc import Collection, Iterable
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

from chronosim.inputs.errors import InputError, located
from chronosim.inputs.wording import fold, near_match, quote

DEEPEST_NESTING = 12
ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
BACKSLASHES = (
    "in double quotes TOML takes a backslash for an escape, so write a Windows path with / or in 'single quotes'"
)
NO_BREAK_SPACES = re.compile("[\u00a0\u202f]")
TOML_HINTS = (
    ("^(```|~~~)", "remove the code fence that was copied with the text"),
    (r'"[^"]*\\', BACKSLASHES),
    ("[\u201c\u201d\u2018\u2019]", 'use straight quotes ("), not curly ones'),
    (r"(?i)=\s*(true|false)\b(?<!(?-i:true))(?<!(?-i:false))", "write true or false in lower case"),
    (r"=\s*\[?\s*(?!true|false)[^\W\d]", 'text goes in "quotes"'),
    (r"=\s*\d+\s*[,-]\s*\d", "write a list in brackets, as [2, 3, 4]"),
    (r"^\s*[\w.]+\s*:", "write key = value"),
)


def shipped_configs() -> Path:
    """The folder of the studies and rules files that come with chronosim."""
    return Path(import_module("chronosim.configs").__path__[0])


def find_file(
    name: str | os.PathLike[str], folder: Path, what: str, shipped: Iterable[Path] = (), index: str = ""
) -> Path:
    """The file that a user means by `name`: a path from `folder`, or else one of `shipped`, by its name.

    A folder stands for the file `index` in it.
    """
    text = os.fspath(name)
    if re.search(r"[\x00-\x1f]", text):
        raise InputError(f"the path {quote(text)} holds a control character; {BACKSLASHES}")
    path = folder / os.path.expanduser(text.replace("\\", "/"))  # noqa: PTH111 (Path's raises on an unknown user)
    accents = [Path(unicodedata.normalize(form, str(path))) for form in ("NFC", "NFD")]  # macOS stores them apart
    for candidate in (folder / text, path, *accents):
        with suppress(OSError, ValueError):
            if candidate.exists() and not candidate.is_dir():
                return candidate
            if text and index and (candidate / index).is_file():
                return candidate / index
    stems = {file.stem: file for file in shipped}
    for file in stems.values():
        if text.strip().lower().removeprefix("configs/") in (file.stem, file.name):
            return file
    neighbours = []
    if text and os.path.isdir(path):  # noqa: PTH112 (Path's raises on a name that is too long)
        raise InputError(f"{quote(text)} is a folder{f' with no {index}' if index else ''}, not a {what}")
    with suppress(OSError, ValueError):
        neighbours = sorted(file.name for file in path.parent.iterdir() if file.is_file())
    hint = near_match(path.name, [*stems, *neighbours], f"; chronosim comes with {', '.join(stems)}" if stems else "")
    place = "" if folder == Path() or Path(text).is_absolute() else f" in {folder}"
    raise InputError(f"there is no {what} {quote(text)}{place}{hint}")


def read_bytes(path: Path, megabytes: int = 1) -> bytes:
    """A user's file, which may not be over the size limit."""
    try:
        with path.open("rb") as file:
            data = file.read(megabytes * 1_000_000 + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None
    if len(data) > megabytes * 1_000_000:
        raise InputError(f"{path}: is over the limit of {megabytes} MB for an input file")
    return data


def decode(data: bytes) -> str:
    """Text from UTF-8, UTF-16, UTF-32 or Windows-1252, without its byte order mark and with \\n ending each line."""
    import chardet  # only now, for a worker reads no text

    encoding = chardet.detect(data, include_encodings=ENCODINGS, max_bytes=len(data) + 1)["encoding"]
    text = data.decode(encoding, "replace") if encoding else "\0"
    if re.search(r"[\x00-\x08]", text):
        raise InputError("is not text in UTF-8, UTF-16 or Windows-1252; save it as plain text or CSV, in UTF-8")
    return re.sub(r"\r+\n|\r", "\n", text.rstrip("\x1a"))


def read_text(path: Path) -> str:
    data = read_bytes(path)
    with located(path):
        return decode(data)


def read_toml(path: Path, keys: Collection[str]) -> dict[str, Any]:
    """`keys` are those that such a file may begin with.

    A stranger's study can name any file, so no error quotes one that is neither named .toml nor has any of the keys.
    """
    text = read_text(path)
    words = {fold(word) for word in re.findall(r'(?m)^[ \t\["]*([\w-]+)(?=["\t ]*[.=\]])', text)}
    is_expected = ".toml" in path.name.lower() or not words.isdisjoint(keys)
    with located(path):
        try:
            data = parse_toml(text)
        except InputError:
            if is_expected:
                raise
        else:
            if is_expected or not data:
                return data
        raise InputError("is not a TOML file of chronosim's")


def parse_toml(text: str) -> dict[str, Any]:
    try:
        data = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        if NO_BREAK_SPACES.search(text):  # as pasted from a web page or a word processor
            return parse_toml(NO_BREAK_SPACES.sub(" ", text))
        raise InputError(_explain(str(error), text.split("\n"))) from None
    except (RecursionError, ValueError):
        raise InputError("holds a number too long, or brackets nested too deeply, to be read") from None
    _refuse_extremes(data, DEEPEST_NESTING)
    return data


def _explain(complaint: str, lines: list[str]) -> str:
    """tomllib's complaint, with the line itself and the likely cause."""
    place = re.search(r" \(at (?:line (\d+), column \d+|end of document)\)$", complaint)
    cause = complaint[: place.start()] if place else complaint
    number = int(place[1]) if place and place[1] else len("\n".join(lines).rstrip().split("\n"))
    line = lines[number - 1].strip()
    if cause.startswith("Cannot"):
        hint = "; a key or table can be given only once"
    else:
        hint = next((f"; {hint}" for pattern, hint in TOML_HINTS if re.search(pattern, line[:500])), "")
    return f"line {number}: not valid TOML ({cause[:1].lower()}{cause[1:200]}){hint}\n    {line[:200]}"


def _refuse_extremes(value: object, depth: int) -> None:
    if depth < 0:
        raise InputError(f"holds tables or lists nested more than {DEEPEST_NESTING} deep")
    if isinstance(value, int) and value.bit_length() > 256:
        raise InputError("holds a number too long to be read")
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            _refuse_extremes(item, depth - 1)


def parse_value(text: str) -> Any:
    """A value on the command line: TOML, or else a bare word."""
    text = text.strip()
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    with suppress(InputError):
        data = parse_toml(f"value = [{text}]")  # the bracket keeps a # from starting a comment
        if len(data) == len(data["value"]) == 1:
            return data["value"][0]
    if text.startswith(("[", "{")) and text.count("[") + text.count("{") != text.count("]") + text.count("}"):
        raise InputError(f"the brackets of {quote(text)} do not match; put quotes round a value with spaces in it")
    return text


def split_commas(text: str) -> list[str]:
    """Split at the commas that are outside brackets and quotes."""
    parts, depth = [""], 0
    for token in re.findall(r""""[^"]*"|(?<!\w)'[^']*'|.""", text, re.DOTALL):
        depth += (token in ("[", "{")) - (token in ("]", "}"))
        if token == "," and depth <= 0:
            parts.append("")
        else:
            parts[-1] += token
    return [part.strip() for part in parts]
