import type { Bus } from "../../runtime/bus.ts";
import { SetupError } from "../../runtime/errors.ts";
import { TabSurface } from "../../socket/tab-surface.ts";
import { type OpenOptions, openBus } from "./open-bus.ts";

/** A bus that operates the tab that is connected to the `clx serve` at `url`. */
export async function openTab(url: string, options: OpenOptions = {}): Promise<Bus> {
  if (options.allow?.length || options.origins || Object.keys(options.secrets ?? {}).length)
    throw new SetupError("a tab keeps its own policy, so --allow, --origins and --secret do not apply to --tab");
  const surface = await TabSurface.open(url);
  const bus = await openBus(surface, { ...options, unoffered: ["?", ...(options.unoffered ?? [])] });
  for (const { verb, help } of surface.offer.custom) bus.register(verb, surface.forward.bind(surface), help);
  surface.onEvent(() => void bus.stop());
  return bus;
}
