import { type BusOptions, createBus } from "../../src/runtime/bus.ts";
import type { BusEvent, Report } from "../../src/runtime/events.ts";
import type { RunOptions, StreamOptions } from "../../src/runtime/run-options.ts";
import { FakeClock } from "../support/fake-clock.ts";
import { MemorySurface } from "../support/memory-surface.ts";
import type { MemoryNode } from "../support/memory-tree.ts";

export function form(): MemoryNode[] {
  return [
    { role: "field", name: "Name", id: "name" },
    { role: "field", name: "Code", id: "code", facts: { secret: true } },
    { role: "checkbox", name: "Agree", id: "agree" },
    { role: "button", name: "Save", id: "save" },
    { id: "total", children: ["42"] },
  ];
}

/** A reply that is one action block. */
export function fenced(statements: string): string {
  return `\`\`\`action\n${statements}\n\`\`\`\n`;
}

/** A bus over an in-memory screen, on a fake clock. */
export function rig(content: (MemoryNode | string)[] = form(), options: Partial<BusOptions> = {}) {
  const clock = new FakeClock();
  const surface = new MemorySurface(content, clock);
  const bus = createBus({ surface, clock, ...options });
  const events: BusEvent[] = [];
  bus.on((event) => events.push(event));
  const reported = (work: Promise<Report>): Promise<Report> =>
    clock.run(
      work.catch((error) => {
        if (!error.report) throw error;
        return error.report;
      }),
    );
  /** A number is a pause in the stream, and an error breaks it off. */
  async function* paced(parts: (string | number | Error)[]): AsyncGenerator<string> {
    for (const part of parts) {
      if (part instanceof Error) throw part;
      if (typeof part === "number") await clock.sleep(part);
      else yield part;
    }
  }
  return {
    clock,
    surface,
    bus,
    events,
    tree: surface.tree,
    /** Gives the report, whether the turn failed or not. */
    turn: (text: string, more?: RunOptions) => reported(bus.run(text, more)),
    script: (text: string, more?: RunOptions) => reported(bus.run(text, { script: true, ...more })),
    stream: (parts: (string | number | Error)[], more?: StreamOptions) => clock.run(bus.stream(paced(parts), more)),
    after: (ms: number, change: () => unknown) => clock.at(clock.now() + ms, change),
    /** What has been typed with whole-text input, as a trace of the statements that ran. */
    typed: () => surface.log.flatMap(({ input }) => (input.kind === "text" ? [input.text] : [])).join(""),
  };
}
