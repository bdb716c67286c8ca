import { loadPeer } from "../../runtime/peers.ts";

export type Koffi = typeof import("koffi");

export function loadKoffi(): Promise<Koffi> {
  return loadPeer("a pad", "koffi", () => import("koffi"));
}
