import pytest

from tests.support import hol_light


@pytest.fixture(autouse=True)
def installation():
    return hol_light()
