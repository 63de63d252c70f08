/** The extension's commands. The language client registers the server's, so these have other ids. */

import * as vscode from "vscode";
import type { Doctor } from "./doctor";
import { activeLibraryEditor } from "./documents";
import { log, tell } from "./messages";
import type { Steering } from "./protocol";
import type { Server } from "./server/server";
import { askForSteering } from "./steering";
import type { Row } from "./views/attemptRows";

export function registerCommands(server: Server, doctor: Doctor): vscode.Disposable[] {
  const tryAtp = ({ document, selection }: vscode.TextEditor, steering: Steering = {}, repairs = false) => {
    const { line, character } = selection.active;
    return server.execute(repairs ? "repair" : "tryAtp", {
      uri: document.uri.toString(),
      position: { line, character },
      ...steering,
    });
  };
  const commands = {
    tryAtp: inEditor(tryAtp),
    steer: inEditor(async (editor) => {
      const found = await server.premises(editor.document, editor.selection.active);
      const steering = await askForSteering(found?.subgoals.flatMap(({ premises }) => premises) ?? []);
      if (steering) await tryAtp(editor, steering);
    }),
    repair: inEditor((editor) => tryAtp(editor, {}, true)),
    tryAtpOnAll: inEditor(({ document }) => server.execute("tryAtpOnAll", { uri: document.uri.toString() })),
    cancel: (row?: Row) => (row ? server.execute("cancel", { job: row.job }) : server.execute("cancel")),
    replaceProof: ({ job }: Row) => server.execute("replaceProof", { job }),
    copy: ({ proof }: Row) => proof && vscode.env.clipboard.writeText(proof),
    doctor: inEditor(({ document }) => doctor.report(document)),
    showLog: () => log.show(),
    restart: () => server.restart(),
  };
  return Object.entries(commands).map(([name, run]) =>
    vscode.commands.registerCommand(`premsel.editor.${name}`, run),
  );
}

function inEditor(run: (editor: vscode.TextEditor) => Promise<void>): () => Promise<void> {
  return async () => {
    const editor = activeLibraryEditor();
    if (editor) await run(editor);
    else tell("info", "Open a HOL Light or TPTP file first.");
  };
}
