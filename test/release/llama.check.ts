import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { parseScript } from "../../src/language/script.ts";
import { clx, folder, launch, until } from "../cli/clx.ts";
import { END_TOKEN, tinyModel, tokenOf } from "./tiny-model.ts";

const SAMPLES = 200;

/** `LLAMA_SERVER`, or conda-forge's build, which micromamba installs. */
function llamaServer(): string {
  const prefix = join(import.meta.dirname, "../../bench/.peers/llama.cpp");
  const program = process.env.LLAMA_SERVER || join(prefix, "bin/llama-server");
  if (!process.env.LLAMA_SERVER && !existsSync(program))
    execFileSync("micromamba", ["create", "-y", "-q", "-p", prefix, "-c", "conda-forge", "llama.cpp=*=cpu*"]);
  return program;
}

it("prints a grammar that keeps a real llama-server to statements that parse", async () => {
  const grammar = (await clx(["prompt", "--grammar"])).stdout;
  const flags = ["-m", "tiny.gguf", "--host", "127.0.0.1", "--port", "0", "--threads", "1", "--parallel", "1"];
  const server = launch([llamaServer(), ...flags], { cwd: folder({ "tiny.gguf": tinyModel() }) });
  const origin = await until(() => /listening on (http:\/\/127.0.0.1:\d+)/.exec(server.stdout + server.stderr)?.[1]);
  await until(async () => (await fetch(`${origin}/health`)).ok);
  // Left to chance, a string or a word would run on for hundreds of tokens. It is kept to ASCII, and stops when it can.
  const endings = [...`"' \n}`].map((char) => [tokenOf(char), 2.5]);
  const beyondAscii = Array.from({ length: 128 }, (_, index) => [tokenOf("\x80") + index, false]);
  const sampling = { top_k: 0, top_p: 1, min_p: 0, logit_bias: [[END_TOKEN, 100], ...endings, ...beyondAscii] };
  const complete = (seed, grammar) =>
    fetch(`${origin}/completion`, {
      method: "POST",
      body: JSON.stringify({ prompt: "Go", n_predict: 400, seed, grammar, ...sampling }),
    });

  // The server takes a broken grammar without a word, and goes on with none. Only what it writes shows that ours holds.
  expect((await (await complete(0, "")).json()).content).toBe("");
  const written = [];
  for (let seed = 0; seed < SAMPLES; seed++) {
    const answer = await complete(seed, grammar);
    expect(answer.status).toBe(200);
    const { content, stop_type } = await answer.json();
    if (stop_type === "eos") written.push(content);
  }
  // A grammar cannot know which labels a script has.
  const faults = written.flatMap((text) =>
    parseScript(text).errors.flatMap(({ cause }) => (/label/.test(cause) ? [] : [`${text}: ${cause}`])),
  );
  const verbs = new Set(written.flatMap((text) => parseScript(text).commands.map(({ type }) => type)));
  console.log(`${written.length} of ${SAMPLES} samples ended, with ${verbs.size} verbs and ${faults.length} faults`);
  expect(faults).toEqual([]);
  expect(written.length).toBeGreaterThan(SAMPLES / 2);
  expect(verbs.size).toBeGreaterThan(15);
});
