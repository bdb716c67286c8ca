import { messageOf } from "../runtime/errors.ts";
import type { Report } from "../runtime/events.ts";
import { type Feedback, oneLine } from "./feedback.ts";
import type { Reply } from "./reply.ts";
import { holdsStrayBlock } from "./stray-block.ts";

export interface Turn {
  reply: Reply;
  report: Report;
  feedback: Feedback;
  /** The reply's text outside action blocks and reasoning. */
  prose: string;
  raw: boolean;
  /** The verbs of registered handlers. */
  verbs: string[];
}

export interface Verdict {
  /** What the model is told beside the results. */
  remarks: string[];
  /** All that the reply set out to do was done, so that an answer in it may be believed. */
  clean: boolean;
  /** It had statements, or what was meant as statements. */
  acted: boolean;
}

const MAX_NOT_RUN = 8;

export function notRun(skipped: string[]): string {
  const more = skipped.length > MAX_NOT_RUN ? " and all after them" : "";
  return `Not run: ${skipped
    .slice(0, MAX_NOT_RUN)
    .map((source) => oneLine(source, 60))
    .join("; ")}${more}`;
}

function cutOff({ reply, report }: Turn): string {
  const dropped = report.results.find((result) => result.code === "cut")?.source;
  const fate = dropped ? ` This unfinished statement did not run: ${oneLine(dropped, 200)}\n` : " ";
  return `Your reply was cut off: ${oneLine(messageOf(reply.broke?.error), 300)}.${fate}Go on from there; do not repeat what ran.`;
}

/** Judges how a reply went. */
export function judge(turn: Turn): Verdict {
  const { reply, report, feedback, prose, raw, verbs } = turn;
  const stray = !raw && holdsStrayBlock(prose, verbs);
  const acted = stray || report.blocks > 0 || report.results.some((result) => result.source);
  const remarks = [
    report.skipped.length > 0 && notRun(report.skipped),
    !report.ok && !feedback.failed && report.error?.code === "timeout" && report.error.message,
    reply.broke && cutOff(turn),
    stray &&
      "Statements outside an action block did not run. A block begins with ```action alone on an unindented line, and ends with ```.",
    !acted && !prose.trim() && !reply.broke && "Your reply was empty. Nothing in reasoning runs.",
    report.ending?.verb === "done" && !!feedback.dialog && "A dialog is waiting for its answer.",
  ].filter((remark) => typeof remark === "string");
  return { remarks, clean: report.ok && !feedback.failed && !remarks.length, acted };
}
