"""Writing files for users: the destination is tried before the work, and a file is written whole or not at all."""

import contextlib
import errno
import os
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

from chronosim.inputs import InputError

UNFINISHED = ".unfinished"  # the suffix of a file that is being written


def check_file(path: Path, taken: Iterable[Path] = ()) -> None:
    """Make a file's folder, and find out now, not after the games, if the file can't be written or is `taken`."""
    with _refusing(f"{path} cannot be written"):
        if not _is_stream(path) and path.resolve() in map(Path.resolve, taken):
            raise PermissionError(errno.EACCES, "this command already uses it for something else")
        if path.is_dir():
            raise IsADirectoryError(errno.EISDIR, "it is a folder")
        _refuse_read_only(path)
        if not _is_stream(path):
            _try_folder(path.resolve().parent)


def check_folder(path: Path) -> None:
    """Make a folder, and find out now, not after the games, if files can't be written in it."""
    with _refusing(f"can't write in {path}"):
        if path.exists() and not path.is_dir():
            raise NotADirectoryError(errno.ENOTDIR, "it is a file")
        _try_folder(path)


def write_file(path: Path, content: str | bytes) -> None:
    write_files({path: content})


def write_files(files: Mapping[Path, str | bytes], *, durable: bool = True) -> None:
    """Replace all of the files or none. Text is UTF-8, and an OSError names the file that failed.

    `durable` waits for the disk, so that a power cut leaves the old file or the new one.
    """
    staged: list[tuple[Path, Path]] = []
    try:
        for path, content in files.items():
            data = content.encode("utf-8", "backslashreplace") if isinstance(content, str) else content
            with _naming(path):
                if _is_stream(path):
                    path.write_bytes(data)
                    continue
                target = path.resolve()  # through a link, which stays a link
                _refuse_read_only(target)
                target.parent.mkdir(parents=True, exist_ok=True)
                draft = _draft_of(target)
                with draft.open("xb") as file:
                    staged.append((draft, target))
                    file.write(data)
                    if durable:
                        file.flush()
                        os.fsync(file.fileno())
                if target.exists():
                    shutil.copymode(target, draft)
        _replace_all(staged)
    finally:
        for draft, _ in staged:
            draft.unlink(missing_ok=True)


def _replace_all(staged: Sequence[tuple[Path, Path]]) -> None:
    """If a draft can't take its file's place, as when Windows has the file open, put back those before it."""
    with contextlib.ExitStack() as tidying, contextlib.ExitStack() as undoing:
        for draft, target in staged:
            with _naming(target):
                undo: Callable[[], object] = target.unlink
                if target.exists() and target != staged[-1][1]:  # nothing can fail after the last
                    tidying.callback((old := _draft_of(target)).unlink, missing_ok=True)
                    shutil.copy2(target, old)
                    undo = partial(old.replace, target)
                draft.replace(target)
            if target != staged[-1][1]:
                undoing.callback(undo)
        undoing.pop_all()


def _draft_of(path: Path) -> Path:
    return path.with_name(f".{path.name[:40]}.{os.urandom(4).hex()}{UNFINISHED}")


def _refuse_read_only(path: Path) -> None:
    if path.exists() and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, "it is read-only")


def _is_stream(path: Path) -> bool:
    """Such as /dev/stdout or a named pipe, which must be written to and never replaced."""
    return path.exists() and (not path.is_file() or (path.absolute().parts[1] in ("dev", "proc") and path.is_symlink()))


def _try_folder(path: Path) -> None:
    path.mkdir(parents=True, exist_ok=True)
    trial = _draft_of(path / "trial")  # tempfile would try again almost for ever on Windows, where it may not write
    trial.touch(exist_ok=False)
    trial.unlink()


@contextlib.contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(path)) from None


@contextlib.contextmanager
def _refusing(what: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno == errno.ENOSPC:
            raise
        cause = f"{error.filename} is a file, not a folder" if isinstance(error, FileExistsError) else error.strerror
        raise InputError(f"{what}: {cause}. Give another path.") from None
