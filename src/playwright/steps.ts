import { AsyncLocalStorage } from "node:async_hooks";
import type { Location, TestStepInfo } from "@playwright/test";
import { oneLine } from "../agent/feedback.ts";
import type { Statement } from "../language/parser.ts";
import { resultText } from "../runtime/echo.ts";
import type { BusEvent, Result } from "../runtime/events.ts";
import { isPicture } from "../runtime/surface.ts";

type InContext = <T>(work: () => T) => T;
export type StepFunction = (
  title: string,
  body: (info: TestStepInfo) => Promise<void>,
  options: { location?: Location },
) => Promise<unknown>;

interface Open {
  source: string;
  /** Steps that are begun through this are its children. */
  inside: Promise<InContext>;
  finish(result: Result): void;
}

/** A loop must not swell a report without end. */
const MAX_STEPS = 2000;

async function conclude(result: Result, info: TestStepInfo): Promise<void> {
  const { ok, tried, code, error, value } = result;
  const text = resultText(result);
  if (isPicture(value))
    await info.attach("screen", { body: Buffer.from(value.data, "base64"), contentType: value.mediaType });
  else if (text !== undefined) await info.attach("result", { body: text });
  if (!ok && !tried && code !== "stopped") throw Object.assign(new Error(error), { stack: error });
}

/** Shows each statement of a bus as a step of the running test. */
export class Steps {
  /** The script that is running, if it is a file: its top-level steps then point at their lines. */
  script: { file: string; statements: Statement[] } | undefined;
  /** Where its latest top-level statement is. */
  last: Location | undefined;
  readonly #step: StepFunction;
  readonly #open = new Map<string, Open[]>();
  readonly #finished: Promise<unknown>[] = [];
  #count = 0;
  #outside: InContext = AsyncLocalStorage.snapshot();
  #next = 0;

  constructor(step: StepFunction) {
    this.#step = step;
  }

  /** Later steps belong to the step, if any, that the caller is in. */
  anchor(): void {
    this.#outside = AsyncLocalStorage.snapshot();
  }

  take(event: BusEvent): void {
    if (event.type !== "start" && event.type !== "result") return;
    const key = (depth: number): string => `${event.channel} ${depth}`;
    const open = this.#open.get(key(event.depth)) ?? [];
    this.#open.set(key(event.depth), open);
    if (event.type === "result") {
      const index = Math.max(
        0,
        open.findIndex(({ source }) => source === event.source),
      );
      open.splice(index, 1)[0]?.finish(event);
    } else if (this.#count++ < MAX_STEPS) {
      const around = this.#open.get(key(event.depth - 1))?.at(-1)?.inside ?? Promise.resolve(this.#outside);
      open.push(this.#begin(event.source, around, event.depth ? undefined : this.#locate(event.source)));
    }
  }

  /** Where a top-level statement of the script was written. One that is masked is taken to be the next in order. */
  #locate(source: string): Location | undefined {
    const { file, statements = [] } = this.script ?? {};
    const from = (start: number): number =>
      statements.findIndex((each, index) => index >= start && each.source === source);
    const index = [from(this.#next), from(0), this.#next].find((found) => found >= 0) as number;
    const statement = statements[index];
    this.#next = index + 1;
    this.last = file && statement ? { file, line: statement.line, column: statement.column } : undefined;
    return this.last;
  }

  /** Resolves when the steps of all finished statements have been reported. */
  async flush(): Promise<void> {
    await Promise.all(this.#finished.splice(0));
  }

  #begin(source: string, around: Promise<InContext>, location: Location | undefined): Open {
    let settle: (result: Result) => void;
    let enter: (inside: InContext) => void;
    const finished = new Promise<Result>((resolve) => {
      settle = resolve;
    });
    const inside = new Promise<InContext>((resolve) => {
      enter = resolve;
    });
    const body = async (info: TestStepInfo): Promise<void> => {
      enter(AsyncLocalStorage.snapshot());
      await conclude(await finished, info);
    };
    // It is the run's own rejection that fails the test.
    const reported = around
      .then((within) => within(() => this.#step(oneLine(source, 200), body, { location })))
      .catch(() => {});
    const finish = (result: Result): void => {
      settle(result);
      this.#finished.push(reported);
    };
    return { source, inside, finish };
  }
}
