/** The folder that the tests open, and the extension that they run beside. */

import { cpSync } from "node:fs";
import { join } from "node:path";
import { write } from "./codeServer";

export const MARKUP_NAME = "[run](command:workbench.action.quit) <b>$(bug)</b>";

const numbers = (count: number) => Array.from({ length: count }, (_, index) => index);

/** Keeps every prover busy for minutes. */
const PIGEONHOLE = [
  "fof(hard, conjecture, $false).",
  ...numbers(14).map(
    (p) =>
      `fof(p${p}, axiom, ${numbers(13)
        .map((h) => `at(p${p}, h${h})`)
        .join(" | ")}).`,
  ),
  "fof(alone, axiom, ![P, Q, H]: ((at(P, H) & at(Q, H)) => P = Q)).",
  `fof(differ, axiom, $distinct(${numbers(14)
    .map((p) => `p${p}`)
    .join(", ")})).`,
].join("\n");

/** The example library and more. Each program in it leaves the file `trace` if it is ever run. */
export function makeProject(folder: string, trace: string): void {
  cpSync("../../docs/examples", folder, { recursive: true });
  const files = {
    "plain.ml": 'let g `Red = print_string "red";;\nlet () = g `Red (* not closed\n',
    "pigeons.p": PIGEONHOLE,
    "steer.p":
      "fof(goal, conjecture, p).\nfof(direct, axiom, p).\nfof(step, axiom, q => p).\nfof(start, axiom, q).\n",
    "markup.p": `fof(goal, conjecture, p).\nfof('${MARKUP_NAME}', axiom, p).\n`,
    "premsel.toml": "suggestions = 5\n",
    "premsel_server/__init__.py": `open(${JSON.stringify(trace)}, "w")\n`,
    ".vscode/settings.json": JSON.stringify({
      "premsel.serverPath": join(folder, "premsel-lsp"),
      "premsel.holLight": join(folder, "nowhere"),
    }),
  };
  for (const [name, text] of Object.entries(files)) write(join(folder, name), text);
  write(join(folder, "premsel-lsp"), `#!/bin/sh\ntouch '${trace}'\n`, 0o755);
}

/** Stands in for vscode-hol-light by declaring its language. */
export function makeNeighbour(extensions: string): void {
  const manifest = {
    name: "neighbour",
    publisher: "premsel",
    version: "1.0.0",
    engines: { vscode: "*" },
    contributes: {
      languages: [{ id: "hol-light-ocaml", aliases: ["Neighbour's HOL Light"], extensions: [".hl"] }],
    },
  };
  write(join(extensions, "premsel.neighbour-1.0.0/package.json"), JSON.stringify(manifest));
}
