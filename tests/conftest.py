import os
import shutil
import tempfile
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import settings

from premsel.settings import Settings
from premsel.workspace import Workspace
from tests.support import EXAMPLES

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared_home():
    """The cache and the checker serve every test. The path is short, for sockets' names must be."""
    with tempfile.TemporaryDirectory(prefix="premsel-", dir="/tmp") as folder:
        for name in ("cache", "run"):
            (Path(folder) / name).mkdir(0o700)
        yield Path(folder)


@pytest.fixture(autouse=True)
def home(shared_home, monkeypatch):
    """Each test starts with no learned proofs."""
    shutil.rmtree(shared_home / "data", ignore_errors=True)
    monkeypatch.setenv("PREMSEL_HOME", str(shared_home))
    for name in ("TPTP", "HOLLIGHT_LOAD_PATH"):
        monkeypatch.delitem(os.environ, name, raising=False)
    return shared_home


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The current folder of a project that holds the example library."""
    project = tmp_path.resolve() / "my project's é"
    shutil.copytree(EXAMPLES, project)
    monkeypatch.chdir(project)
    return project


@pytest.fixture
def workspace(folder):
    with closing(Workspace(Settings(folder, timeout=20, jobs=2))) as opened:
        yield opened
