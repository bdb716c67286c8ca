import { join } from "node:path";
import { expect, it } from "vitest";
import { clx } from "../cli/clx.ts";

it("the tune is played to its end on the page's synthesiser", async () => {
  const args = ["run", "examples/tune/in-browser.script", "--url", "examples/tune/synth.html"];
  const { code, stdout, stderr } = await clx(args, { cwd: join(import.meta.dirname, "../..") });
  expect([code, stdout.trim().split("\n").at(-1)], stderr).toEqual([0, "40 notes played, 0 sounding"]);
});
