import { type InputHTMLAttributes, type ReactElement, useId, useRef, useState } from "react";
import { messageOf } from "../runtime/errors.ts";
import { listModels } from "./choose-model.ts";
import { useKit } from "./context.ts";
import { Icon } from "./icon.tsx";
import { SocketSettings } from "./socket-settings.tsx";

type Name = "baseURL" | "model" | "contextTokens" | "responseBudget";

/** A count as people write one: 32000, 32,000 or 32k. */
function toCount(text: string): number {
  const [, digits = "", thousands] = /^(\d+|\d{1,3}(?:[,. ]\d{3})+) ?(k)?$/i.exec(text.trim()) ?? [];
  return Number(digits.replace(/\D/g, "")) * (thousands ? 1000 : 1);
}

/** The model's settings, with a connection test, and the socket's opt-in. */
export function AssistantSettings({ className = "" }: { className?: string }): ReactElement {
  const { stored, socket, theme } = useKit();
  const [draft, setDraft] = useState<Partial<Record<Name, string>>>({});
  const [models, setModels] = useState<string[] | "testing">();
  const [message, setMessage] = useState<{ text: string; level: "info" | "error" }>();
  const testing = useRef<AbortController>(undefined);
  const id = useId();
  const shown = (name: Name): string => draft[name] ?? `${stored.settings[name]}`;
  const fail = (error: unknown): void =>
    setMessage({ text: `${messageOf(error).replace(/^./, (first) => first.toUpperCase())}.`, level: "error" });

  const save = (): void => {
    const parsed = Object.entries(draft).map(([name, text]) => [
      name,
      /Tokens|Budget/.test(name) ? toCount(text) : text.trim(),
    ]);
    try {
      stored.save(Object.fromEntries(parsed));
      setDraft({});
      setMessage({ text: "Saved", level: "info" });
    } catch (error) {
      fail(error);
    }
  };
  const test = async (): Promise<void> => {
    testing.current?.abort();
    testing.current = new AbortController();
    const { signal } = testing.current;
    setMessage(undefined);
    setModels("testing");
    try {
      if (!shown("baseURL").trim()) throw new Error("give a base URL to test");
      setModels(await listModels(shown("baseURL"), signal));
    } catch (error) {
      if (signal.aborted) return;
      setModels(undefined);
      fail(error);
    }
  };
  const field = (name: Name): InputHTMLAttributes<HTMLInputElement> => ({
    value: shown(name),
    spellCheck: false,
    autoComplete: "off",
    autoCapitalize: "off",
    onKeyDown: (event) => event.key === "Enter" && save(),
    onChange({ target }): void {
      setDraft((before) => ({ ...before, [name]: target.value }));
      setMessage(undefined);
      if (name !== "baseURL") return;
      testing.current?.abort();
      setModels(undefined);
    },
  });
  const found = Array.isArray(models) ? models : undefined;
  // Scripts wait for the words "models available", whatever the count.
  const available = found && `${found.length === 1 ? "1 of 1" : found.length} models available`;

  return (
    <div className={`clx clx-settings clx-stack ${className}`} data-theme={theme}>
      {stored.problem && (
        <div className="clx-notice clx-row" data-level="error" role="alert">
          <span>{stored.problem}</span>
          <button type="button" className="clx-button" data-action-ignore="" onClick={stored.reset}>
            Discard them
          </button>
        </div>
      )}
      <div className="clx-grid">
        <div className="clx-field clx-wide">
          <label htmlFor={`${id}u`}>Base URL</label>
          <input
            id={`${id}u`}
            {...field("baseURL")}
            inputMode="url"
            placeholder="http://localhost:1234/v1"
            aria-describedby={`${id}h`}
            data-action="settings-base-url"
            data-action-danger="untrusted"
          />
          <small id={`${id}h`}>
            An OpenAI-compatible server, such as LM Studio, Ollama or llama.cpp. Leave it empty to use this app’s own
            model.
          </small>
        </div>
        <label className="clx-field clx-wide">
          Model
          <input
            {...field("model")}
            list={`${id}m`}
            placeholder={found?.[0] ?? "The first that the server lists"}
            data-action="settings-model"
          />
        </label>
        <label className="clx-field">
          Context (tokens)
          <input {...field("contextTokens")} inputMode="numeric" data-action="settings-context" />
        </label>
        <label className="clx-field">
          Response (tokens)
          <input {...field("responseBudget")} inputMode="numeric" data-action="settings-response" />
        </label>
      </div>
      <datalist id={`${id}m`}>
        {[...new Set(found)].map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
      <div className="clx-row clx-wrap">
        <button type="button" className="clx-button clx-primary" data-action="settings-save" onClick={save}>
          Save
        </button>
        <button
          type="button"
          className="clx-button"
          data-action="settings-test"
          data-status={found && "ok"}
          aria-live="polite"
          onClick={test}
        >
          {models && <Icon name={found ? "ok" : "running"} />}
          {available ?? (models ? "Testing…" : "Test connection")}
        </button>
        <output className={message && "clx-notice"} data-level={message?.level}>
          {message?.text}
        </output>
      </div>
      {socket && <SocketSettings status={socket} onError={fail} />}
    </div>
  );
}
