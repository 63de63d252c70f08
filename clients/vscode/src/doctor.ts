/** Tells the user what is missing, and how to get it. */

import * as vscode from "vscode";
import { type Format, formatOf } from "./documents";
import { log, OPEN_SETTINGS, SHOW_LOG, tell } from "./messages";
import type { Finding } from "./protocol";
import type { Server } from "./server/server";

const HOL_LIGHT: Format = "HOL Light";

export class Doctor {
  private readonly checked = new Set<Format>();

  constructor(private readonly server: Server) {}

  /** Speaks once for each format, and only of what Try ATP cannot do without. */
  async checkQuietly(document: vscode.TextDocument): Promise<void> {
    const format = formatOf(document);
    // The check runs the provers to learn their versions, and Restricted Mode promises to run nothing.
    if (!format || this.checked.has(format) || !vscode.workspace.isTrusted || this.server.state !== "running")
      return;
    this.checked.add(format);
    const findings = (await this.server.doctor(document)) ?? [];
    const provers = findings.filter(({ subject }) => subject !== HOL_LIGHT);
    const needed = findings.filter(({ subject }) => subject === format);
    if (!provers.some(({ found }) => found)) needed.push(...provers.slice(0, 1));
    for (const finding of needed.filter(({ found }) => !found))
      tell("warn", describe(finding), OPEN_SETTINGS);
  }

  forget(): void {
    this.checked.clear();
  }

  async report(document: vscode.TextDocument): Promise<void> {
    const findings = await this.server.doctor(document);
    if (!findings) {
      tell("error", "premsel's server did not answer.", SHOW_LOG);
      return;
    }
    for (const finding of findings) log.info(describe(finding));
    log.show(true);
  }
}

function describe({ subject, found, fix }: Finding): string {
  return found ? `Found ${subject} ${found}` : `${subject} is missing. To fix: ${fix}`;
}
