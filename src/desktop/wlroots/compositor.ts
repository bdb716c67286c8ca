import type { Environment, SystemName } from "../window-system.ts";
import { Wire } from "./wire.ts";

/** Mutter is told by a protocol of its own. Any other compositor is driven by wlroots' protocols, or not at all. */
export async function kindOfCompositor(env: Environment): Promise<SystemName> {
  const wire = await Wire.open(env);
  wire.close();
  return wire.has("gtk_shell1") && !wire.has("zwlr_virtual_pointer_manager_v1") ? "gnome" : "wlroots";
}
