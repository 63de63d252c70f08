/** How an attempt looks in the Attempts view. */

import * as vscode from "vscode";
import type { Severity } from "../messages";
import type { Result, Slice } from "../protocol";

export interface Attempt {
  job: number;
  title: string;
  state: "running" | "finished" | "cancelled";
  loading?: string;
  slices: Map<string, Slice>;
  results: Result[];
}

export interface Row extends Omit<vscode.TreeItem, "command"> {
  job?: number;
  proof?: string;
  children?: Row[];
}

const icon = (name: string, colour?: string) =>
  new vscode.ThemeIcon(name, colour ? new vscode.ThemeColor(colour) : undefined);
const SPINNER = icon("loading~spin");
const PASSED = icon("pass", "testing.iconPassed");
const STOPPED = icon("circle-slash");
const DOUBTFUL = icon("warning", "list.warningForeground");

export const OUTCOMES: Record<
  Result["status"],
  { words: string; severity: Severity; icon: vscode.ThemeIcon }
> = {
  proved: { words: "proved", severity: "info", icon: PASSED },
  unchecked: { words: "no checked proof", severity: "warn", icon: DOUBTFUL },
  counterexample: { words: "not provable", severity: "warn", icon: DOUBTFUL },
  failed: { words: "no proof found", severity: "warn", icon: icon("close") },
  error: { words: "error", severity: "error", icon: icon("error", "testing.iconFailed") },
};

export function outcomeOf({ status, seconds }: Result): string {
  return `${OUTCOMES[status].words} after ${seconds.toFixed(1)} s`;
}

export function attemptRow(attempt: Attempt): Row {
  const { job, title, state, loading, results } = attempt;
  // An id keeps a row folded or not across updates; a new state gets its own default.
  const id = `${job}/${state}`;
  const slices = [...attempt.slices.values()].map((slice) => sliceRow(slice, state === "running"));
  if (state === "running") {
    const waiting = loading ? [{ label: loading, iconPath: SPINNER }] : [];
    const children = [...results.map((result) => resultRow(job, result)), ...waiting, ...slices];
    // A row that first shows without children stays folded when it gets some.
    if (!children.length) children.push({ label: "Waiting to start", iconPath: icon("watch") });
    return expanded({ id, job, label: title, iconPath: SPINNER, contextValue: "running", children });
  }
  const collapsibleState = vscode.TreeItemCollapsibleState.Collapsed;
  const tried = slices.length
    ? [
        {
          label: "Slices",
          description: String(slices.length),
          iconPath: icon("layers"),
          collapsibleState,
          children: slices,
        },
      ]
    : [];
  const rows = results.map((result) => resultRow(job, result));
  const [only] = rows;
  if (only && rows.length === 1 && state === "finished") {
    return expanded({ ...only, id, children: [...(only.children ?? []), ...tried] });
  }
  const proved = results.filter(({ proof }) => proof).length;
  const description = state === "cancelled" ? state : `${proved} proved`;
  const iconPath = state === "cancelled" ? STOPPED : icon("checklist");
  return expanded({ id, label: title, description, iconPath, children: [...rows, ...tried] });
}

function resultRow(job: number, result: Result): Row {
  const { proof, replaySeconds, message, premises } = result;
  const children: Row[] = [];
  if (proof) {
    children.push({ ...proofRow(proof, "check"), job, contextValue: result.offered ? "offer" : "proof" });
    const fate = result.inserted ? "Inserted" : result.offered ? "Checked" : "Not inserted";
    children.push(note(replaySeconds ? `${fate}, replays in ${duration(replaySeconds)}` : fate));
  } else if (premises.length) {
    children.push(note(`A prover used ${premises.join(", ")}`));
  }
  if (message) children.push(note(message));
  if (result.partial) {
    children.push({ ...proofRow(result.partial, "circle-large-outline"), description: "partial" });
    children.push(note("A code action on the goal inserts this partial proof"));
  }
  children.push(
    ...result.alternatives.map((text) => ({ ...proofRow(text, "arrow-swap"), description: "alternative" })),
  );
  return expanded({
    label: result.goal,
    description: outcomeOf(result),
    iconPath: OUTCOMES[result.status].icon,
    children,
  });
}

function sliceRow({ slice, state }: Slice, isLive: boolean): Row {
  if (state !== "running") {
    return { label: slice, description: state, iconPath: state === "proved" ? PASSED : icon("dash") };
  }
  return { label: slice, description: isLive ? state : "stopped", iconPath: isLive ? SPINNER : STOPPED };
}

function proofRow(proof: string, iconName: string): Row {
  return {
    label: proof.replace(/\s+/g, " "),
    tooltip: proof,
    proof,
    iconPath: icon(iconName),
    contextValue: "proof",
  };
}

function note(text: string): Row {
  return { label: text, tooltip: text, iconPath: icon("info") };
}

function expanded(row: Row): Row {
  return row.children?.length ? { ...row, collapsibleState: vscode.TreeItemCollapsibleState.Expanded } : row;
}

function duration(seconds: number): string {
  return seconds < 1 ? `${Math.ceil(seconds * 1000)} ms` : `${seconds.toFixed(1)} s`;
}
