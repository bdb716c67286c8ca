import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, it } from "vitest";
import { clx } from "../cli/clx.ts";

const folder = join(import.meta.dirname, "../../examples/reflex");
const game = (speed: number) => `${pathToFileURL(join(folder, "runner.html"))}?seconds=2&speed=${speed}`;

// Slowed down, so that a busy machine is in time too.
it("the reflex jumps the block that ends a game without it", async () => {
  const played = await clx(["run", join(folder, "runner.script"), "--url", game(0.2)]);
  expect([played.code, played.stdout], played.stderr).toEqual([0, expect.stringContaining("Survived 2 s, 1 jumps")]);
  const idle = await clx(["run", "-e", 'click Start; wf status to_contain "Game over" 0', "--url", game(1)]);
  expect(idle.stdout).toContain("Crashed after 1 s, 0 jumps");
}, 120_000);
