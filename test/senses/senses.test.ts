import { expect, test } from "vitest";
import { createSenses } from "../../src/senses/senses.ts";
import { rig } from "../runtime/rig.ts";

test("? reads the held keys, the pointer and the time", async () => {
  const { results } = await rig([], { senses: createSenses() }).turn("k d:a; m 3 4 d; ? key; ? mouse; ? time");
  expect(results.slice(2).map(({ value }) => value)).toEqual([["a"], { x: 3, y: 4 }, expect.stringMatching(/^20.*T/)]);
});

test("? screen is 1280 px unless S has set its size or region", async () => {
  const { turn, surface } = rig([], { senses: createSenses() });
  const asked: unknown[] = [];
  Object.assign(surface, { capture: async (options: object) => void asked.push({ ...options }) });
  await turn("? screen; S screen res 256 region 1 2 3 4; ? screen");
  expect(asked).toEqual([{ size: 1280 }, { size: 256, region: { x: 1, y: 2, width: 3, height: 4 } }]);
});

test("a sensor that is not there can be turned off, but not on or read", async () => {
  const { turn } = rig([], { senses: createSenses() });
  const { results } = await turn("S all off; try S pad on; try S screen mode image; try ? screen ocr; try ? sys");
  expect(results.map(({ code }) => code)).toEqual([undefined, ...Array(4).fill("unsupported")]);
});
