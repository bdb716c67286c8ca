import { expect, test } from "vitest";
import { createBus } from "../../src/runtime/bus.ts";
import { FakeClock } from "../support/fake-clock.ts";
import { MemorySurface } from "../support/memory-surface.ts";

test("a script drives the in-memory app", async () => {
  const clock = new FakeClock();
  const surface = new MemorySurface(
    [
      { role: "field", name: "Name", id: "name" },
      { role: "checkbox", name: "Agree" },
      { role: "button", name: "Save", onClick: (_node, tree) => clock.at(300, () => tree.append("Saved")) },
    ],
    clock,
  );
  const bus = createBus({ surface, clock });
  const report = await clock.run(bus.run('fill name Ad; k a; w 100; m 5 25 c; click Save; wf "Saved"; look'));
  expect(surface.timeline).toEqual([
    "0 fill name Ad",
    "0 down a",
    "50 up a",
    "100 move 5,25",
    "100 down left",
    "100 up left",
    "100 click Save",
  ]);
  expect(report.results.at(-1)).toMatchObject({ atMs: 300 });
  expect(report.results.at(-1)?.value).toMatch(/name field "Name" .*Ada.*\n.*checkbox "Agree" checked/);
});
