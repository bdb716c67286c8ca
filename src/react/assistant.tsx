import { type KeyboardEvent, type ReactElement, type ReactNode, useEffect, useRef } from "react";
import { Composer } from "./composer.tsx";
import { useKit } from "./context.ts";
import { useAssistant } from "./hooks.ts";
import { Icon } from "./icon.tsx";
import { Message } from "./message.tsx";

export interface AssistantProps {
  /** `floating` has a launcher in the corner. `inline` fills the element around it. Both show the same conversation. */
  variant?: "floating" | "inline";
  title?: string;
  /** A line under the title, such as the model's name. */
  subtitle?: ReactNode;
  placeholder?: string;
  /** Messages to offer while the conversation is empty. */
  suggestions?: string[];
  className?: string;
}

/** What closes when it loses the focus, or holds it fast. */
const POPUPS = "dialog,[role=dialog],[role=alertdialog],[role=menu],[role=listbox],[aria-expanded=true]";

/** The chat. The model can neither read nor operate it, and the bus's input passes through it to the app beneath. */
export function Assistant(props: AssistantProps): ReactElement {
  const { variant = "floating", title = "Assistant", subtitle, placeholder = "Ask, or say what to do…" } = props;
  const { theme, stored } = useKit();
  const { messages, busy, open, setOpen, send, stop, clear, uiControl } = useAssistant();
  const field = useRef<HTMLTextAreaElement>(null);
  const launcher = useRef<HTMLButtonElement>(null);
  /** The person has just opened or closed the panel, so the focus follows. */
  const toggled = useRef(false);
  const idleSince = useRef(0);
  const floating = variant === "floating";
  useEffect(() => {
    if (toggled.current) (open ? field : launcher).current?.focus();
    toggled.current = false;
  }, [open]);
  useEffect(() => {
    if (!busy) idleSince.current = performance.now();
  }, [busy]);

  const toggle = (): void => {
    toggled.current = true;
    setOpen(!open);
  };
  const ask = async (text: string): Promise<void> => {
    let moved = false;
    const watching = new AbortController();
    const note = (event: Event): void => {
      moved ||= event.isTrusted;
    };
    addEventListener("pointerdown", note, { capture: true, signal: watching.signal });
    await send(text);
    watching.abort();
    // Actions take the focus. It comes back, unless that would undo their work, raise a keyboard, or disturb the person.
    if (!moved && !document.activeElement?.closest(POPUPS) && matchMedia("(hover: hover)").matches)
      field.current?.focus({ preventScroll: true });
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== "Escape" || event.nativeEvent.isComposing) return;
    if (busy) stop();
    // The bus hears Esc first, and the one that stopped a task must not also close the panel.
    else if (floating && event.timeStamp > idleSince.current) toggle();
  };

  if (floating && !open) {
    return (
      <button
        ref={launcher}
        type="button"
        className={`clx clx-launcher ${props.className ?? ""}`}
        data-theme={theme}
        data-action-ignore=""
        aria-label={`Open ${title}`}
        onClick={toggle}
      >
        <Icon name={busy ? "running" : "spark"} />
      </button>
    );
  }
  return (
    // A script may press Clear, so each other part is ignored by itself. While the model works, all of it is.
    <section
      className={`clx clx-assistant ${props.className ?? ""}`}
      data-theme={theme}
      data-variant={variant}
      data-action-ignore={busy ? "" : undefined}
      aria-label={title}
      onKeyDown={onKeyDown}
    >
      <div className="clx-backing" data-action-ignore="" />
      <div className="clx-header">
        <div className="clx-title" data-action-ignore="">
          <span className="clx-mark">
            <Icon name="spark" />
          </span>
          <div>
            <strong>{title}</strong>
            {subtitle && <small>{subtitle}</small>}
          </div>
        </div>
        <button
          type="button"
          className="clx-quiet"
          data-action="assistant-clear"
          aria-label="Clear the conversation"
          title="Clear the conversation"
          onClick={clear}
        >
          <Icon name="clear" />
        </button>
        {floating && (
          <button
            type="button"
            className="clx-quiet"
            data-action-ignore=""
            aria-label={`Close ${title}`}
            onClick={toggle}
          >
            <Icon name="close" />
          </button>
        )}
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so a keyboard must reach it */}
      <div className="clx-log" role="log" aria-label="Conversation" aria-busy={busy} tabIndex={0} data-action-ignore="">
        <div>
          {stored.problem && (
            <p className="clx-notice" data-level="error">
              {stored.problem}
            </p>
          )}
          {!messages.length && (
            <div className="clx-empty">
              <strong>What can I do for you?</strong>
              <p>
                {uiControl
                  ? "I can answer questions, and work this app while you watch."
                  : "I can answer questions. Turn on UI Control to let me work this app."}
              </p>
              {props.suggestions?.map((text) => (
                <button key={text} type="button" onClick={(): unknown => ask(text)}>
                  {text}
                </button>
              ))}
            </div>
          )}
          {messages.map((message, index) => (
            <Message key={index} message={message} latest={index === messages.length - 1} />
          ))}
          {busy && <span className="clx-working" />}
        </div>
      </div>
      <Composer placeholder={placeholder} fieldRef={field} onSend={ask} />
    </section>
  );
}
