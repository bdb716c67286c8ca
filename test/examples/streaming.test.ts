import { join } from "node:path";
import { expect, it } from "vitest";
import { block } from "../agent/scripted.ts";
import { folder, launch } from "../cli/clx.ts";
import { modelServer } from "../models/model-server.ts";

function demo(...flags) {
  const command = [process.execPath, "--import", "tsx", "examples/streaming/main.ts", ...flags];
  return launch(command, { cwd: join(import.meta.dirname, "../.."), env: { TMPDIR: folder() } }).ended;
}

it("does the task with no key, says that the replies are scripted, and shows how to use a real model", async () => {
  const { code, stdout, stderr } = await demo();
  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
  expect(stdout).toMatch(
    /replies are scripted.*> click btn "Create".*\$3,390\.50 is outstanding.*npm start -- --model /s,
  );
  expect(stdout.match(/✓/g)).toHaveLength(3);
});

it("is not fooled by a model that only says it is done", async () => {
  const { origin } = await modelServer([block('done "All done"')]);
  const { code, stdout } = await demo("--model", "compatible:liar", "--base-url", `${origin}/v1`);
  expect(code).toBe(1);
  expect(stdout.match(/✗/g)).toHaveLength(3);
  expect(stdout).not.toContain("scripted");
});
