/** What the server's requests and notifications beyond LSP carry. See docs/lsp.md. */

export interface Premise {
  name: string;
  text: string;
  statement: string;
  reason: string;
  uri: string;
  line: number;
}

export interface Premises {
  goal: string | null;
  subgoals: { statement: string; premises: Premise[] }[];
}

export interface Status {
  indexing: boolean;
  facts: number;
  checker: string | null;
}

export interface Finding {
  subject: string;
  found: string | null;
  fix: string;
}

export interface Steering {
  add?: string[];
  exclude?: string[];
  only?: string[];
  timeout?: number;
}

export interface Result {
  goal: string;
  status: "proved" | "unchecked" | "counterexample" | "failed" | "error";
  proof: string | null;
  premises: string[];
  seconds: number;
  message?: string;
  partial?: string;
  replaySeconds: number | null;
  alternatives: string[];
  inserted: boolean;
  offered: boolean;
}

export interface Slice {
  goal: string;
  slice: string;
  state: string;
}

export type AttemptEvent = { job: number } & (
  | { event: "start"; title: string }
  | { event: "loading"; what: string; share: number }
  | ({ event: "slice" } & Slice)
  | ({ event: "result" } & Result)
  | { event: "end"; cancelled: boolean }
);
