import io
import json
import shlex
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import ExifTags, Image

from chronosim import load_rules
from chronosim.cli.main import main
from chronosim.commands.map import open_editor
from chronosim.play import EditorServer, read_photo
from tests.play.photos import jpeg, trial


@pytest.fixture
def editor(serve):
    """Opens the editor on a file, and gives a function that sends it a request as its page would."""

    def editor(file="board.txt", sets=()):
        client = serve(open_editor(Path(file), None, sets, 0))

        def send(name, body=b"", **edit):
            status, answer = client.request(f"/{name}", body or json.dumps(edit).encode(), Origin=client.origin)
            assert status == 200, answer
            return json.loads(answer)

        send.client = client
        return send

    return editor


def rows_in(file, **rules):
    return load_rules(None, {**rules, "map": file}).map.rows


@pytest.mark.parametrize(
    ("name", "art", "light"),
    [
        ("valley", "pale", "shadow"),
        ("valley", "painted", "window"),
        ("highlands", "painted", "lamp"),
        ("lakes", "painted", "glare"),
    ],
)
def test_thirty_painted_cells_give_most_of_the_map_and_few_are_doubtful(name, art, light):
    wrong, doubtful = trial(name, art, light, seed=1)
    assert len(wrong) <= 0.05 * 320
    assert len(wrong - doubtful) <= len(wrong) // 2 + 1
    assert len(doubtful) < 40


def test_a_large_photo_is_reduced_and_turned_as_its_exif_says():
    photo, exif = Image.new("RGB", (4800, 2400), "blue"), Image.Exif()
    photo.paste("red", (0, 0, 2400, 2400))
    exif[ExifTags.Base.Orientation] = 6
    upright = read_photo(jpeg(photo, exif=exif))
    assert upright.size == (1000, 2000)
    assert [np.argmax(upright.getpixel((990, y))) for y in (10, 1990)] == [0, 2]


@pytest.mark.parametrize("data", [b"mmff..\n", b"%!PS-Adobe-3.0 EPSF-3.0\n", jpeg(Image.new("L", (900, 900)))[:900]])
def test_a_file_that_is_no_image_gets_a_clear_error_and_loses_nothing(editor, data):
    send = editor()
    send("edit", symbol="f", places=[[0, 0]])
    answer = send("photo", data)
    assert ("this is not an image" in answer["trouble"], answer["rows"][0][0]) == (True, "f")
    Path("photo.jpg").write_bytes(data)
    result = CliRunner().invoke(main, ["map", "--photo", "photo.jpg"])
    assert (result.exit_code, "photo.jpg: this is not an image" in result.stderr) == (2, True)


def test_the_editor_has_the_tables_guards(editor):
    send = editor()
    send("photo", jpeg(Image.new("RGB", (40, 30))))
    client = send.client
    for path in "/", "/photo.jpg", "/straight.jpg":
        assert [client.request(path, **wrong)[0] for wrong in ({"token": ""}, {"Host": "other.invalid"})] == [403, 403]
    assert client.request("/save", b"", Origin="http://other.invalid")[0] == 403
    assert not Path("board.txt").exists()


def test_without_a_photo_a_map_is_painted_saved_and_studied(editor):
    send = editor("my maps/new.txt", ["terrain.swamp.symbol=s", "map=['...', '...']"])
    send("edit", symbol="s", places=[[0, 0], [2, 1], [7, 7]])
    assert not send("edit", symbol="H", places=[[1, 0]])["saved"]
    send("edit", symbol="f", places=[[2, 0]])
    assert send("undo")["rows"][0] == "sH."
    assert send("save")["saved"]
    assert rows_in("my maps/new.txt", **{"terrain.swamp.symbol": "s"}) == ("sH.", "..s")
    command = shlex.split(send.client.server.study_command)[1:]
    result = CliRunner().invoke(main, [*command, "--dry-run", "--strategy", "greedy"])
    assert (result.exit_code, "s H ." in result.output) == (0, True), result.output


@pytest.mark.parametrize(
    ("file", "text", "saved"),
    [
        ("a.txt", "# Mine\nm m f\n# the ford\n. ~ H\n# é\n", "# Mine\nmm~\n# the ford\n.~H\n# é\n"),
        ("a.csv", '"# Mine, all mine",,\r\n,A,B,C\r\n1,m,m,f\r\n2,,~,H\r\n', '"# Mine, all mine",,\nm,m,~\n.,~,H\n'),
    ],
)
def test_saving_keeps_the_files_notes(editor, file, text, saved):
    Path(file).write_bytes(text.encode("utf-16"))
    send = editor(file)
    send("edit", symbol="~", places=[[2, 0]])
    send("save")
    assert (Path(file).read_text(encoding="utf-8"), rows_in(file)) == (saved, ("mm~", ".~H"))


def test_a_built_in_maps_name_starts_a_copy_and_a_photos_name_is_refused(editor):
    send = editor("lakes")
    send("edit", symbol="H", places=[[0, 0]])
    send("save")
    assert (rows_in("lakes.txt")[0][0], rows_in("lakes.txt")[1:]) == ("H", rows_in("lakes")[1:])
    assert send.client.server.study_command.endswith("map=lakes.txt")
    assert "--photo board.JPG" in CliRunner().invoke(main, ["map", "board.JPG"]).stderr


def test_what_cannot_be_a_map_is_refused_and_nothing_is_written_over(editor):
    Path("letter.txt").write_text("Dear Ann,\nhello", encoding="utf-8")
    assert CliRunner().invoke(main, ["map", "letter.txt"]).exit_code == 2
    send = editor()
    assert "no terrain" in send("edit", symbol="#", places=[[0, 0]])["trouble"]
    send("edit", symbol="H", places=[[x, y] for x in range(8) for y in range(8)])
    assert "64 printed hamlets" in send("save")["trouble"]
    send("undo")
    Path("board.txt").write_text("ff\nmm\n", encoding="utf-8")
    assert "another program has changed" in send("save")["trouble"]
    assert rows_in("board.txt") == ("ff", "mm")


def test_stopping_keeps_unsaved_work_in_a_file_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("board.txt").write_text("# Mine\nff\nmm\n", encoding="utf-8")
    monkeypatch.setattr(EditorServer, "serve", lambda it: it.tracing.change(cells=["~f", "mm"]))
    for file in "board-unsaved-1.txt", "board-unsaved-2.txt":
        assert file in CliRunner().invoke(main, ["map"]).stdout
        assert Path(file).read_text(encoding="utf-8") == "# Mine\n~f\nmm\n"
    assert rows_in("board.txt") == ("ff", "mm")


@pytest.mark.parametrize("mode", ["RGBA", "P", "L"])
def test_any_kind_of_png_is_a_photo_and_one_without_contrast_is_all_doubtful(editor, mode):
    send, file = editor(), io.BytesIO()
    Image.new(mode, (30, 20)).save(file, "PNG")
    send("photo", file.getvalue())
    answers = [send("edit", symbol=symbol, places=[[column, 0]]) for column, symbol in enumerate(".fm")]
    assert [len(answer["doubtful"]) for answer in answers] == [0, 0, 317]
