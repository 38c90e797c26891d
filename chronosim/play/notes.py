"""Keeping the `#` notes of a user's file when chronosim writes that file again."""

import re
from difflib import SequenceMatcher
from itertools import zip_longest
from pathlib import Path

from chronosim.inputs import read_text
from chronosim.outputs import write_file

# A note is a whole line, which a spreadsheet may have indented or quoted, or else it begins at a # outside quotes.
_CONTENT = re.compile(r'(?![\s,;]*"?#)(?:\s*(?:"(?:\\.|[^"\\])*"|[^#\s]))*|')


class NotedFile:
    """A file that is saved again and again. It keeps its notes, even those that are added between two saves."""

    def __init__(self, path: Path, first_note: str = "") -> None:
        self.path = path
        self.text = read_text(path) if path.is_file() else first_note

    def save(self, new: str) -> None:
        old = NotedFile(self.path, self.text).text
        if _split(old)[0] != _split(self.text)[0]:
            raise OSError(f"another program has changed {self.path}, so it is left as it is. Rename it, and try again.")
        write_file(self.path, text := with_notes(new, old))
        self.text = text


def _split(text: str) -> tuple[list[str], list[str]]:
    """The lines without their notes, and the notes that follow each line. The notes at the top come first."""
    lines, notes = [], [""]
    for line in text.rstrip("\n").split("\n"):
        content = _CONTENT.findall(line)[0]
        note = line[len(content) :].rstrip()
        if note and not content:
            notes[-1] += f"\n{note}"
        else:
            lines.append(content)
            notes.append(note)
    return lines, notes


def with_notes(new: str, old: str) -> str:
    """The new text with the notes of the old one, each beside or below the line that it followed."""
    lines, _ = _split(new)
    old_lines, (text, *notes) = _split(old)
    for _, old_start, old_stop, start, stop in SequenceMatcher(None, old_lines, lines, autojunk=False).get_opcodes():
        for line, note in zip_longest(lines[start:stop], notes[old_start:old_stop]):
            if line is None:  # the line has gone, so a note beside it gets a line of its own
                text += re.sub(r"\A[^\S\n]*#", "\n#", note)
            else:
                text += f"\n{line}{note or ''}"
    return text.lstrip("\n") + "\n"
