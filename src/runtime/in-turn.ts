/** Does work after all that was given before it has ended, however that ended. */
export type InTurn = <T>(work: () => Promise<T>) => Promise<T>;

export function takingTurns(): InTurn {
  let tail: Promise<unknown> = Promise.resolve();
  return <T>(work: () => Promise<T>): Promise<T> => {
    const done = tail.then(work);
    tail = done.catch(() => {});
    return done;
  };
}
