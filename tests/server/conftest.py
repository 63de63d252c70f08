import pytest

from tests.server.editor import editor_on


@pytest.fixture
async def editor(folder):
    async with editor_on(folder, {"timeout": 20, "jobs": 2}) as opened:
        yield opened
