import { type MemoExoticComponent, memo, type ReactElement } from "react";
import { Icon, type IconName } from "./icon.tsx";
import { Markdown, useLexer } from "./markdown.tsx";
import { type ChatMessage, type Part, type Step, summaryOf } from "./transcript.ts";

const MARKS: Record<Step["status"], [icon: IconName, label: string]> = {
  running: ["running", "Running"],
  ok: ["ok", "Done"],
  failed: ["close", "Failed"],
  ignored: ["skipped", "Failed, and ignored"],
  stopped: ["stop", "Stopped"],
  skipped: ["skipped", "Not run"],
};

function Actions({ block, latest }: { block: Extract<Part, { kind: "actions" }>; latest?: boolean }): ReactElement {
  const has = (status: Step["status"]): boolean => block.steps.some((step) => step.status === status);
  const status = block.open ? "running" : ((["running", "failed", "stopped", "skipped"] as const).find(has) ?? "ok");
  return (
    <details className="clx-actions" open={latest}>
      <summary data-status={status}>
        <Icon name={MARKS[status][0]} />
        <span>{summaryOf(block)}</span>
        <Icon name="chevron" />
      </summary>
      <ol>
        {block.steps.map((step, index) => (
          <li key={index} data-status={step.status}>
            <Icon name={MARKS[step.status][0]} />
            <span className="clx-unseen">{MARKS[step.status][1]}: </span>
            <div>
              <code>{step.source}</code>
              {step.error && <p>{step.error}</p>}
            </div>
          </li>
        ))}
      </ol>
    </details>
  );
}

export interface MessageProps {
  message: ChatMessage;
  /** Its action blocks show their statements. */
  latest?: boolean;
}

function MessageView({ message: { role, parts }, latest }: MessageProps): ReactElement {
  // It loads while the model is still to answer.
  useLexer();
  return (
    <div className="clx-message" data-role={role}>
      <span className="clx-unseen">{role === "user" ? "You" : "Assistant"}: </span>
      {parts.map((part, index) => {
        if (part.kind === "actions")
          return part.steps.length > 0 && <Actions key={index} block={part} latest={latest} />;
        if (part.kind === "notice")
          return (
            <p key={index} className="clx-notice" data-level={part.level}>
              {part.text}
            </p>
          );
        if (role === "user") return <p key={index}>{part.text}</p>;
        return part.text.trim() && <Markdown key={index} text={part.text} />;
      })}
    </div>
  );
}

/** One message: Markdown, with each action block as a pill. */
export const Message: MemoExoticComponent<typeof MessageView> = memo(MessageView);
