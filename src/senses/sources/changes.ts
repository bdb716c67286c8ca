import type { Reading, Sampler } from "../source.ts";

/** A sampler of a state, which tells of it when its identity has changed since the sensor was turned on. */
export async function changesOf<State>(
  read: () => Promise<State>,
  identity: (state: State) => unknown,
  line: (state: State) => string,
): Promise<Sampler> {
  let known = identity(await read());
  return async (): Promise<Reading[]> => {
    const state = await read();
    if (identity(state) === known) return [];
    known = identity(state);
    return [{ state: "now", text: line(state) }];
  };
}
