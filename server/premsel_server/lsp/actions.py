"""Try ATP as code actions, code lenses and commands."""

from collections.abc import Mapping
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from premsel_server.lsp.server import PremselServer, View

TRY_ATP = "premsel.tryAtp"
TRY_ATP_ON_ALL = "premsel.tryAtpOnAll"
REPLACE_PROOF = "premsel.replaceProof"
CANCEL = "premsel.cancel"


def register(server: PremselServer) -> None:
    @server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix]))
    async def code_actions(params: types.CodeActionParams) -> list[types.Command | types.CodeAction] | None:
        uri, only = params.text_document.uri, params.context.only
        if only is not None and types.CodeActionKind.QuickFix not in only:
            return None
        commands = (
            await server.answer(uri, lambda view: _commands(server, view, uri, params.range.start)) or []
        )
        if not server.supports("text_document.code_action.code_action_literal_support"):
            return list(commands)
        return [
            types.CodeAction(entry.title, types.CodeActionKind.QuickFix, command=entry) for entry in commands
        ]

    @server.feature(types.TEXT_DOCUMENT_CODE_LENS)
    async def code_lenses(params: types.CodeLensParams) -> list[types.CodeLens] | None:
        uri = params.text_document.uri

        def lenses(view: View) -> list[types.CodeLens]:
            places = (
                view.positions.position(goal.offset) for goal in view.workspace.open_goals(view.document)
            )
            return [types.CodeLens(types.Range(place, place), _try_atp(uri, place)) for place in places]

        return await server.answer(uri, lenses)

    @server.command(TRY_ATP)
    async def try_atp(*arguments: Any) -> dict[str, int] | None:
        request = _request(arguments, "uri", "position")
        position = types.Position(request["position"]["line"], request["position"]["character"])
        return await server.jobs.start(
            request, lambda view: view.workspace.goals_at(view.document, view.positions.offset(position))
        )

    @server.command(TRY_ATP_ON_ALL)
    async def try_atp_on_all(*arguments: Any) -> dict[str, int] | None:
        return await server.jobs.start(
            _request(arguments, "uri"), lambda view: view.workspace.open_goals(view.document)
        )

    @server.command(REPLACE_PROOF)
    def replace_proof(*arguments: Any) -> None:
        server.jobs.accept_offer(_request(arguments, "job")["job"])

    @server.command(CANCEL)
    def cancel(*arguments: Any) -> None:
        if arguments:
            server.jobs.cancel(_request(arguments, "job")["job"])
        else:
            server.jobs.cancel_all()


def _commands(server: PremselServer, view: View, uri: str, position: types.Position) -> list[types.Command]:
    workspace, document, positions = view
    goals = workspace.goals_at(document, positions.offset(position))
    commands = [_try_atp(uri, position)] if goals else []
    if goals and len(workspace.open_goals(document)) > 1:
        commands.append(types.Command("Try ATP on all holes", TRY_ATP_ON_ALL, arguments=[{"uri": uri}]))
    for number, (goal, result) in list(server.jobs.offers.items()):
        if result.proof and goal.document.path == document.path and workspace.current(goal) in goals:
            title = f"Replace the proof with {result.proof.text}"
            commands.insert(0, types.Command(title, REPLACE_PROOF, arguments=[{"job": number}]))
    for job in list(server.jobs.running.values()):
        if job.goals[0].document.path == document.path:
            commands.append(types.Command(f"Cancel {job.title}", CANCEL, arguments=[{"job": job.number}]))
    return commands


def _try_atp(uri: str, position: types.Position) -> types.Command:
    place = {"line": position.line, "character": position.character}
    return types.Command("Try ATP", TRY_ATP, arguments=[{"uri": uri, "position": place}])


def _request(arguments: tuple[Any, ...], *keys: str) -> Mapping[str, Any]:
    if len(arguments) != 1 or not isinstance(arguments[0], Mapping) or not arguments[0].keys() >= set(keys):
        raise JsonRpcInvalidParams(f"Expected one argument: an object with {' and '.join(keys)}.")
    return arguments[0]
