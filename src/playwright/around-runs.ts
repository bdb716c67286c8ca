import type { Bus } from "../runtime/bus.ts";

/** Has each of a bus's runs, and so each `dispatch`, go through `around`. */
export function aroundRuns(bus: Bus, around: <T>(run: () => Promise<T>) => Promise<T>): void {
  const [run, stream] = [bus.run.bind(bus), bus.stream.bind(bus)];
  bus.run = (...args): ReturnType<Bus["run"]> => around(() => run(...args));
  bus.stream = (...args): ReturnType<Bus["stream"]> => around(() => stream(...args));
}
