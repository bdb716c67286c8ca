import { onAbort } from "../runtime/clock.ts";
import type { Context, World } from "../runtime/context.ts";
import type { SensesFactory } from "../runtime/senses.ts";
import type { LogName, Logs } from "../runtime/surface.ts";
import { Hub } from "./hub.ts";
import { ScreenSource } from "./screen/screen-source.ts";
import type { Settings, Source, Sources, Watch } from "./source.ts";
import { heldKeys } from "./sources/key.ts";
import { timeSource } from "./sources/time.ts";

/** A watched log's lines are the surface's own events, which keep their place among the results. */
function logSource(name: LogName, logs: Logs): Source {
  return {
    start(_: Settings, { signal }: Watch): void {
      logs.watched.add(name);
      onAbort(signal, () => logs.watched.delete(name));
    },
    async query(_: Settings, { world, signal }: Context): Promise<string> {
      await world.surface.settle("quiet", signal);
      return logs.read(name).join("\n") || "(nothing new)";
    },
  };
}

/** What any surface can answer with no help. */
function basicSources(world: World): Sources {
  const { surface } = world;
  const { logs } = surface;
  return {
    time: timeSource,
    key: { query: () => heldKeys(world) },
    mouse: { query: () => surface.pointer() },
    screen: new ScreenSource(),
    ...(logs && { console: logSource("console", logs), net: logSource("net", logs) }),
  };
}

/** The `senses` option of a bus. The sources that are given are added to the basic ones, or take their place. */
export function createSenses(sources: Sources = {}): SensesFactory {
  return (world) => new Hub(world, { ...basicSources(world), ...sources });
}
