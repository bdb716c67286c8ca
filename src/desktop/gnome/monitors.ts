import type { Box } from "../../elements/geometry.ts";
import type { DBus } from "../dbus.ts";

const DISPLAY_CONFIG = "org.gnome.Mutter.DisplayConfig";
const LOGICAL_LAYOUT = 1;

type Spec = [connector: string, ...rest: string[]];
type Mode = [
  id: string,
  width: number,
  height: number,
  rate: number,
  scale: number,
  scales: number[],
  Record<string, unknown>,
];
type State = [
  serial: number,
  monitors: [Spec, Mode[]][],
  logical: [x: number, y: number, scale: number, transform: number, primary: boolean, Spec[]][],
  properties: Record<string, unknown>,
];

/** The monitors, in the coordinates that Mutter takes for the pointer. */
export async function readMonitors(bus: DBus): Promise<Box[]> {
  const address = { destination: DISPLAY_CONFIG, path: "/org/gnome/Mutter/DisplayConfig" };
  const [, monitors, logical, properties] = await bus.call<State>(address, DISPLAY_CONFIG, "GetCurrentState");
  return logical.map(([x, y, scale, transform, , [spec]]) => {
    const modes = monitors.find(([[connector]]) => connector === spec?.[0])?.[1];
    const [, across = 0, down = 0] = modes?.find((mode) => mode[6]["is-current"]) ?? [];
    const shrink = properties["layout-mode"] === LOGICAL_LAYOUT ? scale : 1;
    const [width, height] = transform % 2 ? [down, across] : [across, down];
    return { x, y, width: Math.round(width / shrink), height: Math.round(height / shrink) };
  });
}
