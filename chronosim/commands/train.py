"""`train`: teach a network, write it if it wins its match, and report on it."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path

from chronosim.bots import read_model, shipped_model
from chronosim.commands.playing import Where, open_workers
from chronosim.inputs import InputError, attach, located, quote
from chronosim.outputs import check_file, write_file
from chronosim.report import training_output as report
from chronosim.runs import Folder, RunError, log, other_study, progress_bar
from chronosim.stats import Estimate
from chronosim.studies import Study, load_study, shell_line
from chronosim.training import Notebook, Options, Request, Trainer


def new_request(study: Study, options: Options, model: str | None, *, from_nothing: bool = False) -> Request:
    if options.against:
        with located("--against"):
            code = [plugin for plugin in study.plugins if not plugin.named]
            seated = load_study(strategies=[options.against], plugins=[each.path for each in code], rules=study.rules)
        study = replace(study, plugins=(*code, *(plugin for plugin in seated.plugins if plugin.named)))
        options = replace(options, against=seated.settings[0].strategies[0])
    if model is None:
        return Request(study, options, None if from_nothing else shipped_model())
    with located("--model"):
        content = attach(model).as_file().read_bytes()
    with located(model):
        return Request(study, options, read_model(content))


def saved_request(out: Path) -> Request:
    notebook = _notebook(out)
    if not notebook.has_lessons:
        raise InputError(f"{notebook.folder} holds no unfinished training to resume.")
    request = notebook.request()
    with located(f"the training in {notebook.folder} needs its plugin"):
        return request._replace(study=request.study.with_plugins_read_again())


def train(request: Request, out: Path, where: Where, *, resume: bool = False) -> str:
    """Returns the text for the terminal."""
    notebook = _notebook(out)
    with located("--out"):
        if out.exists():
            raise InputError(f"{out} exists already, and train writes over nothing. Give another file.")
        check_file(out)
        _refuse_other_contents(notebook, request, out, resume)

    def show(games: int, edge: Estimate) -> None:
        log.info("%s", report.point(request, games, edge))

    trainer = Trainer(request, notebook, show)
    with Folder(notebook.folder):
        notebook.begin(request)
        try:
            with (
                open_workers(request.study, where) as workers,
                progress_bar("training", trainer.planned_games, done=trainer.games_played, quiet=where.quiet) as bar,
            ):
                training = trainer.train(workers, bar.update)
        except (KeyboardInterrupt, RunError) as error:
            if not notebook.has_lessons:
                raise
            advice = f"The finished lessons are kept. To carry on:\n  {_resume_command(out, where)}"
            if isinstance(error, RunError):
                raise RunError(f"{error}\n{advice}") from None
            raise KeyboardInterrupt(f"interrupted. {advice}") from None
        report.write_report(training, out, notebook.folder)
        if training.is_accepted:
            write_file(out, training.model.content)
        trainer.put_away()
    return f"{report.terminal(training, out)}\nReport: {notebook.folder / 'index.html'}"


def _notebook(out: Path) -> Notebook:
    return Notebook(out.parent / f"{out.name.removesuffix('.model')}-training")


def _resume_command(out: Path, where: Where) -> str:
    flags = [
        word for key, value in asdict(where).items() if value != getattr(Where, key) for word in (f"--{key}", value)
    ]
    return shell_line(["chronosim", "train", "--out", str(out), "--resume", *(str(w) for w in flags if w is not True)])


def _refuse_other_contents(notebook: Notebook, request: Request, out: Path, resume: bool) -> None:
    folder = notebook.folder
    if not notebook.is_begun and any(not path.name.startswith(".") for path in folder.glob("*")):
        raise InputError(f"the report would go in {folder}, which holds other files. Give another file.")
    if not notebook.has_lessons and (resume or (folder / "index.html").exists()):
        advice = "Give another --out, and --model FILE to go on from a model"
        raise InputError(f"{folder} holds no unfinished training, and train writes over no report. {advice}.")
    if notebook.has_lessons and not resume:
        command = _resume_command(out, Where())
        raise InputError(f"{folder} holds an unfinished training. Give another file, or carry on:\n  {command}")
    if notebook.has_lessons and (differences := list(_differences(notebook.request(), request))):
        listed = "\n  ".join(differences)
        raise InputError(f"can't resume {folder}, because it began otherwise:\n  {listed}\nUndo that, or begin anew.")


def _differences(old: Request, new: Request) -> Iterator[str]:
    before = asdict(old.options)
    for key, value in asdict(new.options).items():
        if value != before[key]:
            yield f"{key} = {quote(value)} (was {quote(before[key])})"
    yield from other_study(replace(old.study, games=1), replace(new.study, games=1))
    if (old.start and old.start.content) != (new.start and new.start.content):
        yield "the network to start from"
