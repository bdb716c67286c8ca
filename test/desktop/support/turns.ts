import { type OpenOptions, openBus } from "../../../src/entries/node/open-bus.ts";
import type { Bus } from "../../../src/runtime/bus.ts";
import type { Stage } from "./rig.ts";

/** Runs text, which must succeed, and gives the last statement's value. */
export async function value<T = string>(bus: Bus, text: string): Promise<T> {
  return (await bus.run(text)).results.at(-1)?.value as T;
}

/** Shows these widgets, and gives a new bus that has seen them. */
export async function scene({ app, surface }: Stage, widgets: object[], options: OpenOptions = {}): Promise<Bus> {
  await app.open(widgets);
  const bus = await openBus(surface, options);
  await bus.run('wf window "Scene" 20s');
  return bus;
}

/** A text area that has the focus as its window opens. */
export const AREA = { key: "area", kind: "area", name: "Area" };

export function typed(text: string): { type: "k"; text: string } {
  return { type: "k", text };
}

export const ASCII: string = String.fromCharCode(...Array.from({ length: 95 }, (_, index) => 32 + index));
export const FOREIGN = "Maß ÀÉÜ ø àéüñç €^`~ @Ω@ привет 你好，世界 こんにちは 😀👍🏽 ////";
