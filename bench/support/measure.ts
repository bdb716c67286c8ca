/** One way of doing the work. Only `run` is timed, unless it gives its own figure in milliseconds. */
export interface Contender {
  name: string;
  before?(round: number): unknown;
  run(round: number): unknown;
  /** Throws unless the app's own state shows that the work was done. */
  check?(round: number): unknown;
  /** `run` resolves to the time. */
  selfTimed?: boolean;
  /** Fewer rounds, for one that is slow. */
  rounds?: number;
}

export interface Timing {
  name: string;
  median: number;
  p10: number;
  p90: number;
  p99: number;
  rounds: number;
}

export function summarise(name: string, samples: number[]): Timing {
  const sorted = samples.toSorted((a, b) => a - b);
  const at = (share: number): number =>
    sorted[Math.min(sorted.length - 1, Math.floor(share * sorted.length))] as number;
  return { name, median: at(0.5), p10: at(0.1), p90: at(0.9), p99: at(0.99), rounds: sorted.length };
}

/**
 * Times contenders in turn, round by round, so that a noisy moment falls on all alike. `restMs` lets one's leftover
 * drawing end before the next starts.
 */
export async function race(
  contenders: Contender[],
  { rounds = 30, warmUp = 3, restMs = 0 }: { rounds?: number; warmUp?: number; restMs?: number } = {},
): Promise<Timing[]> {
  const samples = contenders.map((): number[] => []);
  for (let round = 0; round < warmUp + rounds; round++) {
    for (const [index, contender] of contenders.entries()) {
      if (round >= warmUp + (contender.rounds ?? rounds)) continue;
      await contender.before?.(round);
      if (restMs) await new Promise((resolve) => setTimeout(resolve, restMs));
      const start = performance.now();
      const own = await contender.run(round);
      const took = contender.selfTimed ? Number(own) : performance.now() - start;
      await contender.check?.(round);
      if (round >= warmUp) samples[index]?.push(took);
    }
  }
  return contenders.map(({ name }, index) => summarise(name, samples[index] as number[]));
}
