import shutil

import pytest

from tests.runs.helpers import MOODY, run

STUDY = (*MOODY, "--players", "2,3", "--games", 30, "--vary", "cost.travel=2")  # 120 games


@pytest.fixture(scope="session")
def study():
    return STUDY


@pytest.fixture(scope="session")
def unbroken(tmp_path_factory):
    """The study, played in one go by one worker. Tests leave it as it is."""
    folder = tmp_path_factory.mktemp("unbroken") / "run"
    run(folder, *STUDY)
    return folder


@pytest.fixture
def copy(unbroken, tmp_path):
    return shutil.copytree(unbroken, tmp_path / "a [copy] é")
