import { type ReactElement, type ReactNode, useEffect, useInsertionEffect, useMemo, useState } from "react";
import { type Confirmer, commandBus, type PageBus } from "../page/page-bus.ts";
import type { PageOptions } from "../page/page-host.ts";
import { messageOf } from "../runtime/errors.ts";
import { chooseModel, type ModelSource } from "./choose-model.ts";
import { Confirmation } from "./confirmation.tsx";
import { type Kit, KitContext, type SocketState } from "./context.ts";
import { useLatest } from "./hooks.ts";
import { Session } from "./session.ts";
import { type Settings, type SettingsDefaults, useStoredSettings } from "./stored-settings.ts";
import { STYLES } from "./styles.ts";

export interface CommandProviderProps extends ModelSource, PageOptions {
  children?: ReactNode;
  /** Your router's. It is given a path on this origin. */
  navigate?(path: string): unknown;
  /** Replaces the prompt's first sentence, which says who the model is. */
  preface?: string;
  /** The settings until the person changes them. */
  defaults?: SettingsDefaults;
  /** The most replies for one message. Default 10. */
  maxTurns?: number;
  /** Takes the place of the confirmation dialog. */
  confirm?: Confirmer;
  /** The URLs that the person may connect the socket to (by default, their own machine), or `false` for none. */
  socket?: { allow: string[] } | false;
  /** Put `commandBus`, `runScript` and `runScriptText` on `window`. Default true. */
  expose?: boolean;
  /** By default the components follow the page's `color-scheme`. */
  theme?: Kit["theme"];
  /** For the components' `<style>`, under a Content Security Policy. */
  nonce?: string;
  bus?: PageBus;
}

/** `connectCommandSocket`, which the entry point hands in. */
export type Connect = (
  url: string,
  options: { bus: PageBus; allow?: string[]; onStatus(status: SocketState): void },
) => { close(): void };

/** Only effects change a session, so on a server these stay empty. */
const sessions = new WeakMap<PageBus, Session>();

function sessionOf(bus: PageBus): Session {
  const session = sessions.get(bus) ?? new Session(bus);
  sessions.set(bus, session);
  return session;
}

function useSocket(
  connect: Connect,
  bus: PageBus,
  offer: CommandProviderProps["socket"],
  { socketEnabled, socketURL }: Settings,
): SocketState | undefined {
  const [status, onStatus] = useState<SocketState>({ state: "closed" });
  const on = offer !== false && socketEnabled;
  const allowed = offer ? offer.allow.join(" ") : undefined;
  useEffect(() => {
    if (!on) return undefined;
    try {
      return connect(socketURL, { bus, allow: allowed?.split(" ").filter(Boolean), onStatus }).close;
    } catch (error) {
      onStatus({ state: "closed", reason: messageOf(error) });
      return (): void => onStatus({ state: "closed" });
    }
  }, [connect, bus, on, socketURL, allowed]);
  return offer === false ? undefined : status;
}

function expose(bus: PageBus): () => void {
  const names = { commandBus: bus, runScript: bus.runScript.bind(bus), runScriptText: bus.runScriptText.bind(bus) };
  Object.assign(window, names);
  return (): void => {
    for (const [name, value] of Object.entries(names))
      if (Reflect.get(window, name) === value) Reflect.deleteProperty(window, name);
  };
}

export function Provider(props: CommandProviderProps & { connect: Connect }): ReactElement {
  const { bus = commandBus, cursor = true, expose: exposed = true, maxTurns = 10, theme } = props;
  const { taggedOnly, scripts, secretFields, preface, confirm } = props;
  const latest = useLatest(props);
  const session = sessionOf(bus);
  const stored = useStoredSettings(props.defaults);
  const { settings } = stored;
  const socket = useSocket(props.connect, bus, props.socket, settings);
  const routed = !!props.navigate;
  const confirms = !!confirm;

  // These come before any child's effect, which may already send a message or run a script.
  useInsertionEffect(() => {
    const { contextTokens, responseBudget: responseTokens } = settings;
    session.options = {
      model: (signal) => chooseModel(latest.current, settings, signal),
      preface,
      contextTokens,
      responseTokens,
      maxTurns,
    };
  });
  useInsertionEffect(
    () => bus.configure({ cursor, taggedOnly, scripts, secretFields }),
    [bus, cursor, taggedOnly, scripts, secretFields],
  );
  useInsertionEffect(() => {
    if (!routed) return undefined;
    const router = (path: string): unknown => latest.current.navigate?.(path);
    bus.surface.router = router;
    return (): void => {
      if (bus.surface.router === router) bus.surface.router = undefined;
    };
  }, [bus, routed]);
  useEffect(() => session.attach(latest), [session, latest]);
  useEffect(() => (exposed ? expose(bus) : undefined), [bus, exposed]);
  useEffect(
    () => (confirms ? bus.onConfirm((request) => latest.current.confirm?.(request) ?? false) : undefined),
    [bus, confirms, latest],
  );

  const kit = useMemo(() => ({ bus, session, stored, socket, theme }), [bus, session, stored, socket, theme]);
  return (
    <KitContext.Provider value={kit}>
      <style nonce={props.nonce} dangerouslySetInnerHTML={STYLES} />
      {props.children}
      {!confirms && <Confirmation />}
    </KitContext.Provider>
  );
}
