/** The Attempts view: the slices of what is running, and the results of what has run. */

import * as vscode from "vscode";
import { log, tell } from "../messages";
import type { AttemptEvent, Result } from "../protocol";
import type { Server } from "../server/server";
import { type Attempt, attemptRow, outcomeOf, OUTCOMES, type Row } from "./attemptRows";

const FINISHED_KEPT = 10;

export class AttemptsView implements vscode.TreeDataProvider<Row> {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly tree = vscode.window.createTreeView("premsel.attempts", { treeDataProvider: this });
  private readonly listeners: vscode.Disposable[];
  /** The newest comes first. */
  private attempts: Attempt[] = [];

  constructor(private readonly server: Server) {
    this.listeners = [
      server.onAttempt((event) => {
        this.record(event);
        this.changed.fire();
      }),
      server.onChange(() => {
        if (server.state === "running") return;
        // Jobs end with their server, and the next one uses their numbers again.
        this.attempts = [];
        this.changed.fire();
      }),
    ];
  }

  dispose(): void {
    vscode.Disposable.from(this.tree, this.changed, ...this.listeners).dispose();
  }

  getTreeItem(row: Row): vscode.TreeItem {
    return Object.assign(new vscode.TreeItem(""), row);
  }

  getChildren(row?: Row): Row[] | undefined {
    return row ? row.children : this.attempts.map(attemptRow);
  }

  private record(event: AttemptEvent): void {
    const { job } = event;
    if (event.event === "start") {
      const kept = this.attempts.filter(({ state }, age) => state === "running" || age < FINISHED_KEPT);
      this.attempts = [
        { job, title: event.title, state: "running", slices: new Map(), results: [] },
        ...kept,
      ];
      if (!this.tree.visible)
        void vscode.commands.executeCommand("premsel.attempts.open", { preserveFocus: true });
      return;
    }
    const attempt = this.attempts.find((known) => known.job === job);
    if (!attempt) return;
    attempt.loading = undefined;
    switch (event.event) {
      case "loading":
        attempt.loading = `Loading ${event.what}, ${Math.round(100 * event.share)}%`;
        break;
      case "slice":
        attempt.slices.set(`${event.goal}\n${event.slice}`, event);
        log.debug(`${event.goal}: ${event.slice}: ${event.state}`);
        break;
      case "result":
        attempt.results.push(event);
        this.announce(job, event);
        break;
      case "end":
        attempt.state = event.cancelled ? "cancelled" : "finished";
    }
  }

  /** A result interrupts only if it needs an answer, is an error, or would go unseen. */
  private announce(job: number, result: Result): void {
    const text = [`${result.goal}: ${outcomeOf(result)}.`, result.message, result.proof]
      .filter(Boolean)
      .join(" ");
    if (result.offered) {
      tell("info", text, { "Replace the Proof": () => this.server.execute("replaceProof", { job }) });
    } else if (result.status === "error" || !this.tree.visible) {
      tell(OUTCOMES[result.status].severity, text);
    } else {
      log.info(text);
    }
  }
}
