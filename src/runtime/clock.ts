/** Time, in milliseconds. */
export interface Clock {
  now(): number;
  /** Calls `wake` once `time` has come, in a task of its own. Returns what cancels it. */
  at(time: number, wake: () => void): () => void;
}

export const systemClock: Clock = {
  now: (): number => performance.now(),
  at(time: number, wake: () => void): () => void {
    // Timers may fire up to a millisecond early, and at once if their delay overflows.
    const set = (): ReturnType<typeof setTimeout> =>
      setTimeout(
        () => {
          if (performance.now() >= time) wake();
          else timer = set();
        },
        Math.max(0, Math.min(time - performance.now(), 2 ** 30)),
      );
    let timer = set();
    return () => clearTimeout(timer);
  },
};

/** Calls `listener` when the signal aborts, at once if it has. Returns what stops listening. */
export function onAbort(signal: AbortSignal | undefined, listener: () => void): () => void {
  if (signal?.aborted) listener();
  else signal?.addEventListener("abort", listener, { once: true });
  return () => signal?.removeEventListener("abort", listener);
}

/** Aborts `controller` when any of the signals aborts, for the same reason. Returns what unlinks them. */
export function abortWith(controller: AbortController, ...signals: (AbortSignal | undefined)[]): () => void {
  const unlinks = signals.map((signal) => onAbort(signal, () => controller.abort(signal?.reason)));
  return (): void => {
    for (const unlink of unlinks) unlink();
  };
}

/** The work's result, unless the signal aborts first. */
export function unlessAborted<T>(work: T | Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const unlink = onAbort(signal, () => reject(signal.reason));
    Promise.resolve(work).then(resolve, reject).finally(unlink);
  });
}

export function sleepUntil(clock: Clock, time: number, signal: AbortSignal): Promise<void> {
  let cancel: () => void;
  const woken = new Promise<void>((resolve) => {
    cancel = clock.at(time, resolve);
  });
  return unlessAborted(woken, signal).finally(() => cancel());
}

/** Runs `work` with a signal that aborts with `outer`, or at `deadline`. */
export async function within<T>(
  clock: Clock,
  deadline: number,
  outer: AbortSignal,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const limit = new AbortController();
  const unlink = abortWith(limit, outer);
  const cancel = deadline === Infinity ? undefined : clock.at(deadline, () => limit.abort());
  try {
    const result = await work(limit.signal);
    outer.throwIfAborted();
    return result;
  } finally {
    unlink();
    cancel?.();
  }
}
