import { type ReactElement, useState } from "react";
import type { SocketState } from "./context.ts";
import { useSettings } from "./hooks.ts";
import type { Settings } from "./stored-settings.ts";
import { Switch } from "./switch.tsx";

const WORDS = { connecting: "Connecting…", open: "Connected", waiting: "Trying again", closed: "Off" };

/** The socket's opt-in. Only the person can see or change it. */
export function SocketSettings({
  status,
  onError,
}: {
  status: SocketState;
  onError(error: unknown): void;
}): ReactElement {
  const { settings, save } = useSettings();
  const [draft, setDraft] = useState<string>();
  const apply = (change?: Partial<Settings>): void => {
    try {
      save({ socketURL: (draft ?? settings.socketURL).trim(), ...change });
      setDraft(undefined);
    } catch (error) {
      onError(error);
    }
  };
  return (
    <div className="clx-socket clx-stack" data-action-ignore="">
      <div className="clx-field">
        <Switch on={settings.socketEnabled} onChange={(socketEnabled): void => apply({ socketEnabled })}>
          Allow remote control
        </Switch>
        <small>
          The program at this URL, such as <code>clx serve</code>, can read and operate this tab. Dangerous actions
          still ask you first.
        </small>
      </div>
      <label className="clx-field">
        Socket URL
        <input
          value={draft ?? settings.socketURL}
          placeholder="ws://127.0.0.1:9229/ui?token=…"
          spellCheck={false}
          autoComplete="off"
          autoCapitalize="off"
          onChange={(event): void => setDraft(event.target.value)}
          onBlur={(): unknown => draft !== undefined && apply()}
          onKeyDown={(event): unknown => event.key === "Enter" && apply()}
        />
      </label>
      <output data-state={status.state}>
        {WORDS[status.state]}
        {status.reason && `: ${status.reason}`}
      </output>
    </div>
  );
}
