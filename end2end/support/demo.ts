import { spawn } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";

const BINARY = resolve(import.meta.dirname, "../..", process.env.CARGO_TARGET_DIR ?? "target", "debug/berth");

type Running = {
  origin: string;
  output: () => string;
  stop: () => Promise<void>;
};

export type Demo = Running & { simulatorOrigin: string };

/** Runs `berth demo` on free ports, holding still. */
export async function startDemo(settings: Record<string, string>): Promise<Demo> {
  const still = { BERTH_LISTEN: "127.0.0.1:0", BERTH_DRIFT_SECONDS: "0", BERTH_OPERATION_MS: "0" };
  // A crawl opens pages far faster than a team would.
  const budget = { BERTH_GOOGLE_CALLS_PER_MINUTE: "1000000" };
  const running = await startBerth("demo", { ...still, ...budget, ...settings });
  return { ...running, simulatorOrigin: await issuerOf(running.origin) };
}

/** It inherits no variables: `settings` holds any `BERTH_*` ones. */
export async function startBerth(command: string, settings: Record<string, string>): Promise<Running> {
  const child = spawn(BINARY, [command], { env: settings });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (text) => {
      output += text;
    });
  }
  const closed = once(child, "close");
  const origin = await new Promise<string>((ready, failed) => {
    child.stdout.on("data", () => {
      const address = /ready at (http:\/\/[\d.:]+)\s/.exec(output)?.[1];
      if (address) ready(address);
    });
    closed.then(() => failed(new Error(`berth ${command} did not start:\n${output}`)), failed);
  });
  return {
    origin,
    output: () => output,
    stop: async () => {
      child.kill();
      await closed;
    },
  };
}

async function issuerOf(origin: string): Promise<string> {
  const reply = await fetch(`${origin}/auth/login`, { redirect: "manual" });
  return new URL(reply.headers.get("location") ?? "").origin;
}
