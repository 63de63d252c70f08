/** The menu in which the user steers one attempt. */

import * as vscode from "vscode";
import { literal } from "./messages";
import type { Premise, Steering } from "./protocol";

const LISTS = [
  { key: "add", label: "Add facts", icon: "add" },
  { key: "exclude", label: "Exclude facts", icon: "remove" },
  { key: "only", label: "Use only these facts", icon: "filter" },
] as const;

/** The user's wishes, or undefined if the menu was dismissed. */
export async function askForSteering(suggested: Premise[]): Promise<Steering | undefined> {
  const steering: Steering = {};
  for (;;) {
    const choice = await vscode.window.showQuickPick(
      [
        { key: "start" as const, label: "$(play) Start" },
        ...LISTS.map(({ key, label, icon }) => ({
          key,
          title: label,
          label: `$(${icon}) ${label}…`,
          description: literal(steering[key]?.join(", ") ?? ""),
        })),
        {
          key: "timeout" as const,
          label: "$(watch) Time limit…",
          description: steering.timeout ? `${steering.timeout} s` : "",
        },
      ],
      { title: "Try ATP with options", placeHolder: "These apply to this attempt only" },
    );
    if (!choice) return undefined;
    if (choice.key === "start") return steering;
    if (choice.key === "timeout") {
      steering.timeout = (await askForSeconds(steering.timeout)) ?? steering.timeout;
    } else {
      const names = await askForFacts(choice.title, suggested, steering[choice.key] ?? []);
      if (names) steering[choice.key] = names.length ? names : undefined;
    }
  }
}

async function askForFacts(
  title: string,
  suggested: Premise[],
  chosen: string[],
): Promise<string[] | undefined> {
  const statements = new Map(suggested.map(({ name, statement }) => [name, statement]));
  const facts = [...new Set([...chosen, ...statements.keys()])].map((name) => ({
    name,
    label: literal(name),
    description: literal(statements.get(name) ?? ""),
    picked: chosen.includes(name),
  }));
  const others = { name: "", label: "$(edit) Other facts, by name…", alwaysShow: true };
  const picked = await vscode.window.showQuickPick([...facts, others], {
    title,
    canPickMany: true,
    matchOnDescription: true,
  });
  if (!picked) return undefined;
  const typed = picked.includes(others)
    ? await vscode.window.showInputBox({ title, prompt: "Names of facts, separated by commas" })
    : undefined;
  const names = [
    ...picked.map(({ name }) => name),
    ...(typed ?? "").split(/[,;]/).map((name) => name.trim()),
  ];
  return [...new Set(names.filter(Boolean))];
}

async function askForSeconds(current = 120): Promise<number | undefined> {
  const typed = await vscode.window.showInputBox({
    title: "Time limit",
    prompt: "Seconds for each goal",
    value: String(current),
    validateInput: (text) =>
      Number.isFinite(Number(text)) && Number(text) > 0 ? null : "Give a positive number.",
  });
  return typed === undefined ? undefined : Number(typed);
}
