import { expect, vi } from "vitest";

// The speech engine takes seconds of processor time, which a loaded machine is slow to give.
vi.setConfig({ testTimeout: 150_000 });
export const LONG = { timeout: 120_000, interval: 20 };

/** A bus as the tests need it, in this process or in a page. */
export interface Sensing {
  /** The last statement's value. */
  run(text: string): Promise<unknown>;
  /** The lines since the last time. */
  take(): Promise<string[]>;
}

export function sensing(bus, options = {}): Sensing {
  const readings = bus.senses.listen(options);
  return {
    run: async (text) => (await bus.run(text)).results.at(-1)?.value,
    take: async () => (await readings.take()).lines,
  };
}

/** Gathers lines until one matches. Typed text may come in pieces, which are joined. */
export async function upTo({ take }: Sensing, last: string | RegExp): Promise<string[]> {
  let text = "";
  const more = async () => {
    text = [text, ...(await take())].filter(Boolean).join("\n").replaceAll('"\n[key] "', "");
    return text;
  };
  await expect.poll(more, LONG).toMatch(last);
  return text.split("\n");
}
