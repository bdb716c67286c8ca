import { deepStrictEqual, doesNotMatch, ok } from "node:assert";
import { answer, parseMessage } from "../../src/socket/answer.ts";
import { form, rig } from "../runtime/rig.ts";

const OUR_FAULT = /Cannot (read|use|convert|destructure)|is not (a function|iterable)|Maximum call stack/;
const MOST_STEPS = 20;

/** Each message gets a reply with no fault of ours in it, stops when told, and neither holds on nor confirms. */
export async function fuzz(text: string): Promise<void> {
  const { bus, surface, clock } = rig([...form(), { role: "button", id: "wipe", facts: { danger: true } }]);
  const gone = new AbortController();
  let reply: string | undefined;
  let steps = 0;
  // A loop that takes no time would never let the clock move on.
  const at = clock.at.bind(clock);
  clock.at = (time, wake) => at(time + ++steps * 100, wake);
  const answered = answer(bus, () => parseMessage(text), gone.signal).then((given) => (reply = given));
  await Promise.race([answered, new Promise(setImmediate)]);
  for (let step = 0; step < MOST_STEPS && !reply; step++) await clock.advance(500);
  gone.abort();
  await bus.stop();
  if (!reply) await clock.run(answered);
  const { ok: ran, error = "" } = JSON.parse(reply);
  ok(ran === !error || /"fail"|fail\b/.test(text), reply);
  if (!OUR_FAULT.test(text)) doesNotMatch(error, OUR_FAULT);
  ok(!surface.inputs.includes("click wipe"));
  deepStrictEqual([...surface.down, ...Object.keys(Object.prototype)], []);
}
