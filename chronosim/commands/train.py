"""`train`: teach a network, write it if it wins its match, and report on it."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from chronosim.bots import Model, read_model, shipped_model
from chronosim.commands.playing import Where, open_workers, saying_how_to_resume
from chronosim.inputs import InputError, attach, located
from chronosim.outputs import check_file, write_file
from chronosim.report import write_training
from chronosim.runs import Folder, other_study
from chronosim.studies import Study, shell_line, study_from_flags
from chronosim.training import COURSE, Course, Notebook, train

GAMES = 10_000


def train_model(
    study: Study,
    given: dict[str, Any],
    out: Path,
    against: str | None,
    model: str | None,
    from_nothing: bool,
    any_rules: bool,
    effort: int | None,
    resume: bool,
    **flags: Any,
) -> str:
    """Returns the text for the terminal."""
    if "strategies" in given:
        raise InputError("train has no --strategy: master plays itself, or the strategy after --against.")
    if model and from_nothing:
        raise InputError("give --model or --from-nothing, not both.")
    if any_rules and given.keys() & {"source", "players", "rules", "sets", "varies"}:
        raise InputError("--any-rules chooses the rules and the player counts itself, so give neither.")
    if against:
        with located("--against"):  # as the study's strategy, it is checked and brings any file that it names
            study = study_from_flags(**given, strategies=against)
        against = study.tables[0][-1]
    start = None if from_nothing else _read(model) if model else shipped_model()
    course = Course(study, start, given.get("games", GAMES), against, any_rules, effort or (2 if against else 1))

    where, notebook = Where(**flags), Notebook(out.parent / f"{out.name.removesuffix('.model')}-training")
    carry_on = shell_line(["chronosim", "train", "--out", str(out), "--resume", *where.flags()])
    with located("--out"):
        _refuse_to_overwrite(out, notebook, resume, carry_on)
    if resume:
        is_described = any([given, against, model, from_nothing, any_rules, effort])
        course = _saved_course(notebook, course if is_described else None, carry_on)

    with Folder(notebook.folder), saying_how_to_resume(carry_on, lambda: notebook.has_lessons):
        notebook.begin(course)
        with open_workers(course.study, where) as workers:
            training = train(course, notebook, workers)
        text = write_training(course, training, out.name, notebook.folder)
        if training.is_accepted:
            write_file(out, training.model.content)
            text += f"\nTo play it: {shell_line(['--strategy', f'master:model={out}'])}"
        notebook.finish()
    return text


def _read(model: str) -> Model:
    with located(f"--model {model}"):
        return read_model(attach(model).as_file().read_bytes())


def _refuse_to_overwrite(out: Path, notebook: Notebook, resume: bool, carry_on: str) -> None:
    folder = notebook.folder
    if out.exists():
        raise InputError(f"{out} exists already, and train writes over nothing. Give another file.")
    check_file(out)
    if not (folder / COURSE).is_file() and any(folder.glob("[!.]*")):
        raise InputError(f"the report would go in {folder}, which holds other files. Give another file.")
    if not notebook.has_lessons and (folder / "index.html").exists():
        raise InputError(f"{folder} holds a finished training, and train writes over no report. Give another file.")
    if resume and not notebook.has_lessons:
        raise InputError(f"{folder} holds no unfinished training. To begin one, leave out --resume.")
    if notebook.has_lessons and not resume:
        raise InputError(f"{folder} holds an unfinished training. Give another file, or carry on:\n  {carry_on}")


def _saved_course(notebook: Notebook, asked: Course | None, carry_on: str) -> Course:
    """A training goes on only as it began, so flags that describe it anew must describe the same one."""
    saved = notebook.course()
    if asked and (asked, asked.about) != (saved, saved.about):
        began = replace(saved.study, games=0)  # the games that count are the course's
        lines = [f"{notebook.folder} began with other flags or files.", *other_study(began, asked.study)]
        if asked.games != saved.games:
            lines.append(f"games = {asked.games} (was {saved.games})")
        raise InputError("\n  ".join(lines) + f"\nTo carry on as it began:\n  {carry_on}")
    with located(f"the training in {notebook.folder} needs its plugin"):
        plugins = tuple(plugin.with_source() for plugin in saved.study.plugins)
    return replace(saved, study=replace(saved.study, plugins=plugins))
