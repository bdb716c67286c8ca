import type { Command } from "../language/commands.ts";
import { ScriptError } from "../language/errors.ts";
import type { PageBus } from "../page/page-bus.ts";
import { unlessAborted } from "../runtime/clock.ts";
import { asCommandError, CommandError } from "../runtime/errors.ts";
import type { BusEvent, Result } from "../runtime/events.ts";
import { ONCE } from "../runtime/targeting.ts";
import { MAX_MESSAGE_CHARS, type Message, type Reply } from "./protocol.ts";

const SHAPES = ["command", "script", "dsl", "stop", "inspect"] as const;

function malformed(why: string): CommandError {
  return new CommandError("malformed", why);
}

export function parseMessage(data: unknown): Message {
  if (typeof data !== "string") throw malformed("a message is JSON text, not binary");
  if (data.length > MAX_MESSAGE_CHARS) throw malformed(`a message has at most ${MAX_MESSAGE_CHARS} characters`);
  try {
    return Object(JSON.parse(data));
  } catch (error) {
    throw malformed(`the message is not JSON: ${(error as Error).message}`);
  }
}

async function inspect(bus: PageBus, question: NonNullable<Message["inspect"]>, signal: AbortSignal): Promise<unknown> {
  if (question !== Object(question)) throw malformed('"inspect" is an object');
  if ("list" in question) return bus.surface.list(question.list);
  if ("test" in question) return bus.surface.until(question.test, ONCE);
  if ("settle" in question) return bus.surface.settle(question.settle, signal);
  return bus.offer();
}

async function perform(bus: PageBus, message: Message, results: Result[], signal: AbortSignal): Promise<unknown> {
  const { command, script, dsl, silent, join } = message;
  const [shape, other] = SHAPES.filter((name) => message[name] !== undefined);
  if (!shape || other) throw malformed('a message has exactly one of "command", "script" and "dsl"');
  if (shape === "dsl" && typeof dsl !== "string") throw malformed('"dsl" is a string');
  if (shape === "script" && !Array.isArray(script)) throw malformed('"script" is a list of commands');
  if (shape === "stop") return bus.stop();
  if (message.inspect !== undefined) {
    const seen = await inspect(bus, message.inspect, signal).catch((error) => {
      throw error instanceof TypeError ? malformed('"inspect" is not a question that this version knows') : error;
    });
    return bus.mask(seen as string);
  }
  let ended: (() => void) | undefined;
  const joined =
    join &&
    command?.channel &&
    new Promise<void>((resolve) => {
      ended = resolve;
    });
  const onEvent = (event: BusEvent): void => {
    if (event.type !== "result" || event.depth) return;
    const { type: _type, ...result } = event;
    if (results.length < 10_000) results.push(result);
    ended?.();
  };
  const { stopSignal } = bus;
  await bus.run(dsl ?? script ?? [command as Command], { untrusted: true, silent: silent === true, signal, onEvent });
  if (joined)
    await unlessAborted(joined, stopSignal).catch(() => Promise.reject(new CommandError("stopped", "stopped")));
  const last = results.at(-1);
  if (joined && last && !last.ok && !last.tried) throw new CommandError(last.code ?? "failed", `${last.error}`);
  return last?.value;
}

/** The reply must be able to carry it. */
function idOf({ id = null }: Message): unknown {
  try {
    JSON.stringify([[id]]);
    return id;
  } catch {
    throw malformed('"id" is nested too deeply');
  }
}

/** Does what a message asks, and gives the reply as JSON. It never rejects. */
export async function answer(bus: PageBus, read: () => Message, signal: AbortSignal): Promise<string> {
  const results: Result[] = [];
  let id: unknown = null;
  try {
    const message = read();
    id = idOf(message);
    const value = await perform(bus, message, results, signal);
    return JSON.stringify({ id, ok: true, value, results } satisfies Reply);
  } catch (thrown) {
    const { code, message } = thrown instanceof ScriptError ? malformed(thrown.message) : asCommandError(thrown);
    // A handler's value may be what could not be written as JSON.
    const plain = results.map((result) => (thrown instanceof TypeError ? { ...result, value: undefined } : result));
    return JSON.stringify({ id, ok: false, error: message, code, results: plain } satisfies Reply);
  }
}
