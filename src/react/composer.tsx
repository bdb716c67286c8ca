import { type KeyboardEvent, type ReactElement, type Ref, useState } from "react";
import { useAssistant } from "./hooks.ts";
import { Icon } from "./icon.tsx";
import { Switch } from "./switch.tsx";

/** From this share of the context on, the badge is amber. */
const NEARLY_FULL = 0.8;

interface ComposerProps {
  placeholder: string;
  fieldRef: Ref<HTMLTextAreaElement>;
  onSend(text: string): void;
}

/** The message box, with the UI Control switch, the token badge, and Send or Stop. */
export function Composer({ placeholder, fieldRef, onSend }: ComposerProps): ReactElement {
  const { busy, stop, used, total, uiControl, setUiControl } = useAssistant();
  const [draft, setDraft] = useState("");
  const full = used >= total * NEARLY_FULL;
  const submit = (): void => {
    if (busy || !draft.trim()) return;
    setDraft("");
    onSend(draft);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    // Safari ends a composition before the Enter that confirms it, and marks that key as 229.
    if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing || event.keyCode === 229) return;
    event.preventDefault();
    submit();
  };
  return (
    <div className="clx-composer" data-action-ignore="">
      <textarea
        ref={fieldRef}
        rows={1}
        aria-label="Message"
        placeholder={placeholder}
        value={draft}
        onChange={(event): void => setDraft(event.target.value)}
        onKeyDown={onKeyDown}
      />
      <div className="clx-row">
        <Switch on={uiControl} onChange={setUiControl}>
          UI Control
        </Switch>
        <span className="clx-badge" data-full={full || undefined} title="Tokens in the model’s context">
          {used} / {total}
          <span className="clx-unseen"> tokens{full && ", nearly full"}</span>
        </span>
        <button
          type="button"
          className="clx-send"
          aria-label={busy ? "Stop" : "Send"}
          aria-disabled={!busy && !draft.trim()}
          onClick={busy ? stop : submit}
        >
          <Icon name={busy ? "stop" : "send"} />
        </button>
      </div>
    </div>
  );
}
