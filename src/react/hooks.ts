import { useEffect, useInsertionEffect, useRef, useSyncExternalStore } from "react";
import type { PageBus } from "../page/page-bus.ts";
import type { Handler } from "../runtime/context.ts";
import { useKit } from "./context.ts";
import { type AssistantState, INITIAL, type Session } from "./session.ts";
import type { StoredSettings } from "./stored-settings.ts";

export interface AssistantControls
  extends AssistantState,
    Pick<Session, "send" | "stop" | "clear" | "setOpen" | "setUiControl"> {
  /** The context's size, which `used` is out of. */
  total: number;
}

/** The latest value, for callbacks that outlive a render. */
export function useLatest<T>(value: T): { readonly current: T } {
  const ref = useRef(value);
  useInsertionEffect(() => {
    ref.current = value;
  });
  return ref;
}

export function useCommandBus(): PageBus {
  return useKit().bus;
}

/** Registers a verb while the component is mounted. `help` is its line in the prompt. */
export function useCommand(verb: string, handler: Handler, help?: string): void {
  const { bus } = useKit();
  const latest = useLatest(handler);
  useEffect(() => bus.register(verb, (...args) => latest.current(...args), help), [bus, verb, help, latest]);
}

/** The conversation and its controls, for a chat UI of your own. Mark that UI with `data-action-ignore`. */
export function useAssistant(): AssistantControls {
  const { session, stored } = useKit();
  const { send, stop, clear, setOpen, setUiControl } = session;
  const state = useSyncExternalStore(
    session.subscribe,
    () => session.state,
    () => INITIAL,
  );
  return { ...state, total: stored.settings.contextTokens, send, stop, clear, setOpen, setUiControl };
}

export function useSettings(): StoredSettings {
  return useKit().stored;
}
