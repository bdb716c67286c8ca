import { type Backend, type DeviceSpec, type PadState, type Port, padAtRest } from "../ports.ts";
import { DEVICE_EVENT, type PageLink, type PageMessage, PULSE_EVENT, PULSE_MS } from "./messages.ts";

/** Long enough for a page that opens a new port with a promise, or starts its game loop when a pad arrives. */
const PLUG_MS = 50;

/** The MIDI ports that a page has from the start. */
export function firstPorts(declared: DeviceSpec[]): string[] {
  const names = declared.flatMap(({ kind, name, target }) => (kind === "midi" && !target ? [name] : []));
  return names.some((name) => !/^midi\d+$/.test(name)) ? names : [...new Set(["midi1", ...names])];
}

/**
 * Devices that only web pages see. `present` names the MIDI ports that those have already. A browser that `outlives`
 * our process is sent pulses.
 */
export function webBackend(link: PageLink, present: string[], outlives: boolean = false): Backend {
  const post = (message: PageMessage): Promise<boolean> => link.announce(DEVICE_EVENT, JSON.stringify(message));
  /** Each later document is told of the device too, as it is then. Returns what unplugs it. */
  const plugIn = async (current: PageMessage): Promise<() => Promise<unknown>> => {
    const { kind, name } = current;
    if (!present.includes(name)) {
      await post(current);
      await new Promise((resolve) => setTimeout(resolve, PLUG_MS));
    }
    const unlink = link.onDocument?.((announce) => announce(DEVICE_EVENT, JSON.stringify(current)));
    const pulse = (): unknown => link.announce(PULSE_EVENT, "").catch(() => {});
    const pulses = outlives ? setInterval(pulse, PULSE_MS) : undefined;
    return (): Promise<unknown> => {
      clearInterval(pulses);
      unlink?.();
      return post({ kind, name, gone: true });
    };
  };
  return {
    async pad({ name }: DeviceSpec): Promise<Port<PadState>> {
      const current = { kind: "pad" as const, name, state: padAtRest() };
      return {
        close: await plugIn(current),
        async send(state: PadState): Promise<undefined> {
          if (!(await post(Object.assign(current, { state })))) throw new Error("this page cannot be given a pad");
        },
      };
    },
    async midi({ name }: DeviceSpec): Promise<Port<number[]>> {
      return {
        close: await plugIn({ kind: "midi", name }),
        send: async (bytes: number[]) =>
          (await post({ kind: "midi", name, bytes })) ? undefined : `nothing on the page listens to "CLX ${name}"`,
      };
    },
  };
}
