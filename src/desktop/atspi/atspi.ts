import { messageOf, SetupError } from "../../runtime/errors.ts";
import type { Accessibility, AppWindow } from "../accessibility.ts";
import { DBus, sessionAddress } from "../dbus.ts";
import type { Environment } from "../window-system.ts";
import { App } from "./app.ts";
import { ACCESSIBLE, type Reference, ROOT_PATH } from "./protocol.ts";

const REGISTRY = "org.a11y.atspi.Registry";
/** Apps send only the events that someone has registered for. */
const EVENTS = [
  ..."state-changed children-changed property-change text-changed selection-changed visible-data-changed"
    .concat(" row-inserted row-deleted row-reordered model-changed")
    .split(" ")
    .map((name) => `object:${name}`),
  ..."create destroy activate deactivate".split(" ").map((name) => `window:${name}`),
];
const NOISE = /^(BoundsChanged|TextCaretMoved|TextSelectionChanged|TextAttributesChanged)$/;

async function joinBus(env: Environment): Promise<DBus> {
  if (env.AT_SPI_BUS_ADDRESS) return DBus.join(env.AT_SPI_BUS_ADDRESS);
  const address = sessionAddress(env);
  if (!address) throw new Error("DBUS_SESSION_BUS_ADDRESS is not set");
  const session = await DBus.join(address);
  try {
    return await DBus.join(
      await session.call({ destination: "org.a11y.Bus", path: "/org/a11y/bus" }, "org.a11y.Bus", "GetAddress"),
    );
  } finally {
    session.close();
  }
}

/** The elements of Linux apps. `changed` is called whenever any of them may have changed. */
export async function openAtspi(env: Environment, changed: () => void): Promise<Accessibility> {
  const apps = new Map<string, App>();
  let listed = false;
  let bus: DBus | undefined;
  try {
    const joined = await joinBus(env);
    bus = joined;
    const registry = { destination: REGISTRY, path: "/org/a11y/atspi/registry" };
    await Promise.all([
      joined.listen("interface='org.a11y.atspi.Event.Object'"),
      joined.listen("interface='org.a11y.atspi.Event.Window'"),
      ...EVENTS.map((event) => joined.call(registry, REGISTRY, "RegisterEvent", "sass", [event, [], ""])),
    ]);
  } catch (error) {
    bus?.close();
    throw new SetupError(
      `There is no accessibility bus (${messageOf(error)}). Install at-spi2-core, and run inside the desktop's session or under dbus-run-session`,
    );
  }
  const joined = bus;
  joined.onRecover = changed;
  joined.onSignal = (signal): void => {
    if (NOISE.test(signal.member ?? "")) return;
    const app = apps.get(signal.sender ?? "");
    if (!app) listed = false;
    if (!app || app.hear(signal)) changed();
  };

  const list = async (): Promise<void> => {
    listed = true;
    const roots = await joined
      .call<Reference[]>({ destination: REGISTRY, path: ROOT_PATH }, ACCESSIBLE, "GetChildren")
      .catch((error) => {
        listed = false;
        throw new Error(`the accessibility bus has failed: ${messageOf(error)}`);
      });
    for (const [address, app] of apps) {
      if (roots.some(([root]) => root === address)) continue;
      app.close();
      apps.delete(address);
    }
    for (const [address] of roots) if (!apps.has(address)) apps.set(address, new App(joined, address, changed));
  };

  return {
    async windows(fresh: boolean): Promise<AppWindow[]> {
      if (fresh || !listed) await list();
      return (await Promise.all([...apps.values()].map((app) => app.windows(fresh)))).flat();
    },
    async close(): Promise<void> {
      for (const app of apps.values()) app.close();
      joined.close();
    },
  };
}
