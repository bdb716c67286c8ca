/** The script that the browser surface runs in each frame. The driver calls `clx`, and only JSON crosses. */
import { messageOf } from "../../runtime/errors.ts";
import { BrowserAgent } from "./browser-agent.ts";
import { GestureWatch } from "./gestures.ts";
import { PersonWatch } from "./person-watch.ts";
import { GESTURE_BINDING, PERSON_BINDING, REPORT_BINDING, type WorldOptions } from "./world.ts";

declare const clxOptions: WorldOptions;

const world = globalThis as unknown as Record<string, unknown>;
const push = (binding: string, value: object): void =>
  (world[binding] as (json: string) => void)(JSON.stringify(value));
const agent = new BrowserAgent(clxOptions, (verdict) => push(REPORT_BINDING, verdict));
if (clxOptions.shared) agent.person = new PersonWatch(clxOptions.secretFields, (told) => push(PERSON_BINDING, told));
if (clxOptions.records)
  agent.gestures = new GestureWatch(agent.tree, clxOptions.secretFields, (gesture) => push(GESTURE_BINDING, gesture));

world.clxAgent = agent;
world.clx = (json: string): string | Promise<string> => {
  const [id, embedded, method, ...args] = JSON.parse(json) as [string, boolean, "ask", never];
  const failed = (error: unknown): string => JSON.stringify({ error: messageOf(error) });
  agent.followDocument();
  Object.assign(agent, { id, owner: embedded || undefined });
  try {
    const value: unknown = agent[method](...args);
    return value instanceof Promise
      ? value.then((awaited) => JSON.stringify({ value: awaited }), failed)
      : JSON.stringify({ value });
  } catch (error) {
    return failed(error);
  }
};
