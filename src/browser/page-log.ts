import type { Protocol } from "devtools-protocol";
import { show } from "../language/strings.ts";
import type { LogName, Logs, SurfaceEvent } from "../runtime/surface.ts";
import type { Session } from "./cdp.ts";

const MAX_LINES = 50;
const MAX_CHARS = 1000;
/** Of the faults between two inputs, only the first few are events. */
const MAX_EVENTS = 4;
const MAX_OPEN_REQUESTS = 2000;
/** The requests that an app's behaviour depends on. Others are logged only when they fail, and are never events. */
const ESSENTIAL = /^(Document|XHR|Fetch|Script|Stylesheet)$/;

function showValue({ value, unserializableValue, description, preview, type }: Protocol.Runtime.RemoteObject): string {
  if (!preview || !/^(array|undefined)$/.test(`${preview.subtype}`))
    return `${unserializableValue ?? description ?? (type === "undefined" ? type : value)}`;
  const list = preview.subtype === "array";
  const parts = preview.properties.map((part) => `${list ? "" : `${part.name}: `}${part.value}`);
  if (preview.overflow) parts.push("…");
  return list ? `[${parts.join(", ")}]` : `{${parts.join(", ")}}`;
}

/** A console call's arguments as one text, with its `%s` and the like filled in. */
function showArguments(args: Protocol.Runtime.RemoteObject[]): string {
  const [first = "", ...rest] = args.map(showValue);
  const filled = first.replace(/%[sdifoOc]/g, (mark) => {
    const part = rest.shift() ?? mark;
    return mark === "%c" ? "" : part;
  });
  return [filled, ...rest].join(" ");
}

function showPlace(place?: { url?: string; lineNumber: number }): string {
  return place?.url
    ? ` at ${show(`${place.url.replace(/^\w+:\/\/[^/]*|[?#].*/g, "")}:${place.lineNumber + 1}`, 200)}`
    : "";
}

/** What pages write to their console and ask of the network: the `console` and `net` sensors, and faults as events. */
export class PageLog implements Logs {
  readonly watched: Set<LogName> = new Set();
  readonly #logs: Record<LogName, { lines: string[]; dropped: number }> = {
    console: { lines: [], dropped: 0 },
    net: { lines: [], dropped: 0 },
  };
  readonly #told = new Set<string>();
  readonly #emit: (event: SurfaceEvent) => void;
  #events = 0;

  constructor(emit: (event: SurfaceEvent) => void) {
    this.#emit = emit;
  }

  read(name: LogName): string[] {
    const { lines, dropped } = this.#logs[name];
    this.#logs[name] = { lines: [], dropped: 0 };
    return dropped ? [`(${dropped} earlier lines left out)`, ...lines] : lines;
  }

  /** A fault that the next input causes is news again. */
  inputBegins(): void {
    this.#events = 0;
    this.#told.clear();
  }

  /** `ours` says whether the session's tab is one that we operate. A person's other tabs are not listened to. */
  follow(session: Session, ours: () => boolean): void {
    const add = (name: LogName, line: string, fault?: string): unknown => ours() && this.#add(name, line, fault);
    session.on("Runtime.consoleAPICalled", ({ type, args, stackTrace }) => {
      const place = /^(error|warning|assert)$/.test(type) ? showPlace(stackTrace?.callFrames[0]) : "";
      if (args.length && type !== "endGroup") add("console", `${type} ${show(showArguments(args), MAX_CHARS)}${place}`);
    });
    session.on("Runtime.exceptionThrown", ({ exceptionDetails: details }) => {
      const message = (details.exception ? showValue(details.exception) : details.text).split("\n    at ")[0] as string;
      const line = `uncaught ${show(message, MAX_CHARS)}${showPlace(details.stackTrace?.callFrames[0] ?? details)}`;
      add("console", line, `page error: ${line}`);
    });
    // The browser's own complaints, such as those of a Content Security Policy.
    session.on("Log.entryAdded", ({ entry: { source, level, text } }) => {
      if (source !== "network" && level === "error") add("console", `error ${show(text, MAX_CHARS)}`);
    });

    const open = new Map<string, { request: string; essential: boolean; start: number }>();
    const end = (id: string, outcome: string, failed: boolean, timestamp: number): void => {
      const { request, essential, start = 0 } = open.get(id) ?? {};
      open.delete(id);
      if (!request || !(essential || failed)) return;
      const line = `${request} ${outcome}`;
      add(
        "net",
        `${line} ${Math.round((timestamp - start) * 1000)}ms`,
        failed && essential ? `request failed: ${line}` : undefined,
      );
    };
    session.on("Network.requestWillBeSent", ({ requestId, request, type = "", timestamp, redirectResponse }) => {
      if (redirectResponse) end(requestId, `${redirectResponse.status}`, false, timestamp);
      if (!/^https?:/.test(request.url) || request.url.endsWith("/favicon.ico")) return;
      if (open.size >= MAX_OPEN_REQUESTS) open.delete(open.keys().next().value as string);
      const text = `${request.method} ${show(request.url, MAX_CHARS)}`;
      open.set(requestId, { request: text, essential: ESSENTIAL.test(type), start: timestamp });
    });
    session.on("Network.responseReceived", ({ requestId, response: { status }, timestamp }) =>
      end(requestId, `${status}`, status >= 400, timestamp),
    );
    session.on(
      "Network.loadingFailed",
      ({ requestId, canceled, errorText, corsErrorStatus, blockedReason, timestamp }) => {
        const reason = corsErrorStatus
          ? `blocked by CORS (${corsErrorStatus.corsError})`
          : blockedReason
            ? `blocked (${blockedReason})`
            : errorText;
        end(requestId, canceled ? "cancelled" : reason, !canceled, timestamp);
      },
    );
  }

  #add(name: LogName, line: string, fault: string | undefined): void {
    const log = this.#logs[name];
    if (log.lines.push(line) > MAX_LINES) {
      log.lines.shift();
      log.dropped++;
    }
    const watched = this.watched.has(name);
    const text = fault ?? (watched ? line : undefined);
    if (!text || (!watched && this.#told.has(text))) return;
    const limit = watched ? MAX_LINES : MAX_EVENTS;
    if (this.#events++ < limit) {
      this.#told.add(text);
      this.#emit({ kind: fault ? "error" : name, text });
    } else if (this.#events === limit + 1) this.#emit({ kind: name, text: "there is more; see ? console and ? net" });
  }
}
