import { runAgent } from "../../src/entries/agent.ts";
import { createBus } from "../../src/entries/index.ts";
import { FakeClock } from "../support/fake-clock.ts";
import { MemorySurface } from "../support/memory-surface.ts";

export const block = (statements: string): string => `\`\`\`action\n${statements}\n\`\`\`\n`;

/** A form with enough around it that a change is shorter than the whole listing. */
export function shop() {
  return [
    { role: "heading", name: "Checkout for the winter order of the Acme company" },
    { role: "field", id: "amount", name: "Amount" },
    {
      role: "btn",
      id: "pay",
      name: "Pay",
      onClick: (_node, tree) => tree.append({ role: "status", children: ["Paid"] }),
    },
    { role: "btn", id: "idle", name: "Idle" },
    { id: "total", children: ["42"] },
  ];
}

/** Runs the agent on a fake clock. A reply is text, a list of parts in which an error is thrown, or a stream function. */
export function play(replies, { content = shop(), busOptions = {}, prepare = (_world) => {}, ...options } = {}) {
  const clock = new FakeClock();
  const surface = new MemorySurface(content, clock);
  const bus = createBus({ surface, clock, ...busOptions });
  const requests = [];
  const events = [];
  async function* model(request) {
    const reply = replies[requests.push(request) - 1];
    if (reply === undefined) throw new Error("The model was asked once too often");
    if (typeof reply === "function") return yield* reply({ bus, surface, clock, request });
    for (const part of typeof reply === "string" ? [...reply] : reply) {
      if (part instanceof Error) throw part;
      yield part;
    }
  }
  prepare({ bus, surface, clock });
  const running = runAgent({ bus, model, clock, task: "Pay", onEvent: (event) => events.push(event), ...options });
  // Loading a library is real work, which the fake clock waits for since no timer is set.
  return clock.run(running).then((result) => ({
    ...result,
    bus,
    clock,
    surface,
    requests,
    events,
    /** The last message of each request after the first. */
    told: requests.slice(1).map((request) => request.messages.at(-1).content),
  }));
}
