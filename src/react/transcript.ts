import { ENDINGS } from "../page/page-bus.ts";
import type { BusEvent } from "../runtime/events.ts";

export interface Step {
  /** The statement, with passwords masked. */
  source: string;
  /** `ignored` failed under `try`. */
  status: "running" | "ok" | "failed" | "ignored" | "stopped" | "skipped";
  error?: string;
  channel?: string;
}

export type Part =
  | { kind: "text"; text: string }
  | { kind: "actions"; steps: Step[]; open: boolean }
  /** From us, not from the model. */
  | { kind: "notice"; text: string; level: "info" | "error" };

export interface ChatMessage {
  role: "user" | "assistant";
  parts: Part[];
}

type Block = Extract<Part, { kind: "actions" }>;

/** A loop can run without end. */
const MAX_STEPS = 500;

function inLastBlock(parts: Part[], change: (block: Block) => Partial<Block>): Part[] {
  const index = parts.findLastIndex((part) => part.kind === "actions");
  const block = parts[index] as Block | undefined;
  return block ? parts.with(index, { ...block, ...change(block) }) : parts;
}

function withStep(parts: Part[], step: Step): Part[] {
  const isSame = ({ status, channel }: Step): boolean => status === "running" && channel === step.channel;
  // A channel's statement may end after later blocks have begun.
  const at = parts.findLastIndex((part) => part.kind === "actions" && part.steps.some(isSame));
  const block = parts[at] as Block | undefined;
  if (block && step.status !== "running")
    return parts.with(at, { ...block, steps: block.steps.with(block.steps.findLastIndex(isSame), step) });
  return inLastBlock(parts, ({ steps }) => ({ steps: [...steps.slice(1 - MAX_STEPS), step] }));
}

/** A reply's parts, after one more event of the bus. */
export function withEvent(parts: Part[], event: BusEvent): Part[] {
  const last = parts.at(-1);
  if (event.type === "prose") {
    if (last?.kind === "text") return parts.with(-1, { kind: "text", text: last.text + event.text });
    return [...parts, { kind: "text", text: event.text }];
  }
  if (event.type === "block")
    return event.open
      ? [...parts, { kind: "actions", steps: [], open: true }]
      : inLastBlock(parts, () => ({ open: false }));
  if (event.type === "surface" || event.depth) return parts;
  const { source, channel } = event;
  if (ENDINGS.test(source) && (event.type === "start" || event.ok)) return parts;
  if (event.type === "start") return withStep(parts, { source, channel, status: "running" });
  const status = event.ok ? "ok" : event.code === "stopped" ? "stopped" : event.tried ? "ignored" : "failed";
  return withStep(parts, { source, channel, status, error: status === "stopped" ? undefined : event.error });
}

/** Closes the last block, with the statements that did not run. */
export function withSkipped(parts: Part[], sources: string[]): Part[] {
  const skipped = sources
    .filter((source) => !ENDINGS.test(source))
    .map((source): Step => ({ source, status: "skipped" }));
  return inLastBlock(parts, ({ steps }) => ({ steps: [...steps, ...skipped], open: false }));
}

/** The parts once nothing more will happen. */
export function ended(parts: Part[]): Part[] {
  const stop = (step: Step): Step => (step.status === "running" ? { ...step, status: "stopped" } : step);
  return parts.map((part) => (part.kind === "actions" ? { ...part, steps: part.steps.map(stop), open: false } : part));
}

/** Adds the task's answer, unless the model's prose already ends with it. */
export function withAnswer(parts: Part[], answer: string): Part[] {
  const prose = parts.map((part) => (part.kind === "text" ? part.text : "")).join("");
  const bare = (text: string): string => text.replace(/\s/g, "");
  return bare(prose).endsWith(bare(answer)) ? parts : [...parts, { kind: "text", text: answer }];
}

/** What a block's pill says: "Ran 2 actions". */
export function summaryOf({ steps, open }: Block): string {
  const count = (status: Step["status"]): number => steps.filter((step) => step.status === status).length;
  const ran = count("ok");
  if (open || count("running")) return "Running…";
  const rest = [
    count("failed") && `${count("failed")} failed`,
    count("stopped") && "stopped",
    count("skipped") && `${count("skipped")} not run`,
  ];
  return [`Ran ${ran} action${ran === 1 ? "" : "s"}`, ...rest].filter(Boolean).join(", ");
}
