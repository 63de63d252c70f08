"""What LSP 3.17 asks of a server's life cycle, and of its use of a client's capabilities."""

import asyncio

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInternalError
from pygls.lsp.client import LanguageClient

from tests.server.editor import editor_on, full_capabilities
from tests.support import SCRIPTS


@pytest.fixture
async def client(folder):
    bare = LanguageClient("test", "1")
    await bare.start_io(str(SCRIPTS / "premsel-lsp"))
    yield bare
    if bare._server.returncode is None:
        bare._server.kill()
    await bare.stop()


async def initialize(client, folder):
    folders = [types.WorkspaceFolder(folder.as_uri(), folder.name)]
    await client.initialize_async(types.InitializeParams(full_capabilities(), workspace_folders=folders))
    client.initialized(types.InitializedParams())


async def hover(client, folder):
    place = types.TextDocumentIdentifier((folder / "sets.ax").as_uri()), types.Position(0, 0)
    return await asyncio.wait_for(client.text_document_hover_async(types.HoverParams(*place)), 20)


async def test_requests_before_initialize_and_after_shutdown_are_refused(client, folder):
    with pytest.raises(JsonRpcException) as early:
        await hover(client, folder)
    await initialize(client, folder)
    await hover(client, folder)
    await client.shutdown_async(None)
    with pytest.raises(JsonRpcException) as late:
        await hover(client, folder)
    assert (early.value.code, late.value.code) == (-32002, -32600)
    client.exit(None)
    assert await client._server.wait() == 0


async def test_exit_without_shutdown_has_status_1(client, folder):
    await initialize(client, folder)
    client.exit(None)
    assert await client._server.wait() == 1


async def test_a_declined_progress_bar_gets_no_reports(client, folder):
    reports, declined = [], asyncio.Event()
    client.feature(types.PROGRESS)(lambda params: reports.append(params))

    @client.feature(types.WINDOW_WORK_DONE_PROGRESS_CREATE)
    def decline(_params):
        declined.set()
        raise JsonRpcInternalError

    await initialize(client, folder)
    await asyncio.wait_for(declined.wait(), 20)
    await hover(client, folder)
    assert not reports


async def test_hover_comes_in_the_format_that_the_client_prefers(folder):
    capabilities = full_capabilities()
    capabilities.text_document.hover.content_format = [types.MarkupKind.PlainText, types.MarkupKind.Markdown]
    async with editor_on(folder, capabilities=capabilities) as editor:
        editor.open("powerset.p")
        assert (await editor.hover("powerset.p", "power_of_meet")).startswith("Premises for power_of_meet")
