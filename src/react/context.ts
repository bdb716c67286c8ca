import { type Context, createContext, useContext } from "react";
import type { PageBus } from "../page/page-bus.ts";
import type { Session } from "./session.ts";
import type { StoredSettings } from "./stored-settings.ts";

export interface SocketState {
  state: "connecting" | "open" | "waiting" | "closed";
  reason?: string;
}

/** What a provider gives the components and hooks under it. */
export interface Kit {
  bus: PageBus;
  session: Session;
  stored: StoredSettings;
  /** Absent if the app offers no socket. */
  socket?: SocketState;
  theme?: "light" | "dark" | "system";
}

export const KitContext: Context<Kit | undefined> = createContext<Kit | undefined>(undefined);

export function useKit(): Kit {
  const kit = useContext(KitContext);
  if (!kit) throw new Error("This component or hook of clx-agent/react needs a <CommandProvider> above it");
  return kit;
}
