import type { Expectation, LookOptions } from "../elements/queries.ts";
import type { Command, CustomCommand } from "../language/commands.ts";
import type { FailureCode } from "../runtime/errors.ts";
import type { Result } from "../runtime/events.ts";
import type { Settling } from "../runtime/surface.ts";

/** What a peer may ask of a tab. Nothing in it can confirm a dangerous action or widen the tab's policy. */
export interface Message {
  id?: unknown;
  command?: Command | CustomCommand;
  script?: (Command | CustomCommand)[];
  dsl?: string;
  /** Show no cursor. */
  silent?: boolean;
  /** For a `command` on a channel: reply when it has ended, and not as soon as the channel has it. */
  join?: boolean;
  /** Ends all that is running. */
  stop?: true;
  /** What a bus in another process needs to know of the tab, to run its own flow of control. */
  inspect?: { offer: true } | { list: LookOptions } | { test: Expectation } | { settle: Settling };
}

export interface Reply {
  id: unknown;
  ok: boolean;
  /** Of the last statement. */
  value?: unknown;
  results?: Result[];
  error?: string;
  /** `closed` is from `clx serve`: there is no tab, or it left before it answered. */
  code?: FailureCode | "closed";
}

/** Sent to a peer that has used `inspect`, when the person or the app stops the bus. */
export const STOPPED: string = '{"event":"stopped"}';

export const MAX_MESSAGE_CHARS: number = 1_000_000;

/** The close code of a server that already has a tab, or a driver. */
export const TAKEN: number = 4001;

/** Whether a URL is one that an entry allows: the same scheme and host, and its port and path if it gives them. */
export function isAllowed(url: URL, entries: string[]): boolean {
  return entries.some((entry) => {
    const anyPort = /:\*(\/|$)/.test(entry);
    const { protocol, hostname, port, pathname } = new URL(entry.replace(":*", ""));
    const under = `${url.pathname}/`.startsWith(pathname.replace(/\/?$/, "/"));
    return url.protocol === protocol && url.hostname === hostname && (anyPort || url.port === port) && under;
  });
}

/** This machine, on any port. */
export function loopback(...schemes: string[]): string[] {
  return schemes.flatMap((scheme) => ["localhost", "127.0.0.1", "[::1]"].map((host) => `${scheme}://${host}:*`));
}
