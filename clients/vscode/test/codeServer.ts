/** A real VS Code on the loopback interface: code-server, with the packaged extension installed. */

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";

const SETTINGS = {
  "chat.disableAIFeatures": true,
  // The pointer rests wherever the last click was, and must not raise a hover there.
  "editor.hover.delay": 10_000,
  "editor.minimap.enabled": false,
  "editor.scrollBeyondLastLine": false,
  "extensions.autoCheckUpdates": false,
  "files.autoSave": "off",
  "git.enabled": false,
  "security.workspace.trust.startupPrompt": "never",
  "telemetry.telemetryLevel": "off",
  "workbench.enableExperiments": false,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

export interface CodeServer {
  address: string;
  stop(): Promise<void>;
}

export function onPath(name: string): string {
  const found = process.env.PATH?.split(delimiter)
    .map((folder) => resolve(folder, name))
    .find(existsSync);
  if (!found) throw new Error(`${name} is not on PATH.`);
  return found;
}

export function write(path: string, text: string, mode = 0o644): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text, { mode });
}

/** Keeps all its state in `home`, where `extensions` may already hold other extensions. */
export async function startCodeServer(home: string, variables: NodeJS.ProcessEnv = {}): Promise<CodeServer> {
  const program = onPath("code-server");
  const vsix = resolve("premsel.vsix");
  if (!existsSync(vsix)) throw new Error("There is no premsel.vsix. Build it with: npm run package");
  write(join(home, "data/User/settings.json"), JSON.stringify(SETTINGS));
  const env = {
    ...process.env,
    // conda-forge's launcher runs the first `node` on PATH, and needs the one that lies beside it.
    PATH: [dirname(program), process.env.PATH].join(delimiter),
    // Otherwise extensions get the PATH of a login shell.
    VSCODE_CLI: "1",
    EXTENSIONS_GALLERY: "{}",
    PREMSEL_HOME: join(home, "premsel"),
    XDG_CONFIG_HOME: join(home, "config"),
    XDG_DATA_HOME: join(home, "share"),
    ...variables,
  };
  const folders = ["--user-data-dir", join(home, "data"), "--extensions-dir", join(home, "extensions")];
  execFileSync(program, [...folders, "--install-extension", vsix], { env });
  const options = [
    "--auth=none",
    "--bind-addr=127.0.0.1:0",
    "--disable-telemetry",
    "--disable-update-check",
    "--disable-proxy",
  ];
  // A process group of its own lets one signal end the extension host and the language server too.
  const child = spawn(program, [...folders, ...options], {
    env,
    detached: true,
    stdio: ["ignore", "pipe", "ignore"],
  });
  const address = await new Promise<string>((found, reject) => {
    let output = "";
    child.stdout.on("data", (text: Buffer) => {
      output += text.toString();
      const match = /listening on (http:\S+)\s/.exec(output);
      if (match?.[1]) found(match[1]);
    });
    child.on("error", reject).on("exit", () => reject(new Error(`code-server did not start:\n${output}`)));
  });
  return {
    address,
    async stop() {
      if (!child.pid || child.exitCode !== null) return;
      process.kill(-child.pid, "SIGKILL");
      await once(child, "exit");
    },
  };
}
