import { MIDI_OUT, type PageMessage } from "./messages.ts";
import { posing, posingTarget } from "./posing.ts";

export const VIRTUAL_MIDI_MAKER = "CLX";

/** What one call of `requestMIDIAccess` was given. */
interface Grant {
  access: MIDIAccess;
  inputs: Map<string, MIDIInput>;
  outputs: Map<string, MIDIOutput>;
  /** Our inputs that have a listener. */
  heard: Set<MIDIPort>;
}

function tellOfChange({ access }: Grant, port: MIDIPort): void {
  for (const target of port.manufacturer === VIRTUAL_MIDI_MAKER ? [port, access] : [access])
    target.dispatchEvent(posing(globalThis.MIDIConnectionEvent, { port }, new Event("statechange")));
}

/** Gives what the page sends to the sensor, if that is on: message by message, each at its time. */
function sendOut(data: Iterable<number>, at: number = 0): void {
  const messages: number[][] = [];
  for (const byte of data) byte & 0x80 ? messages.push([byte]) : messages.at(-1)?.push(byte);
  const deliver = (): void => {
    for (const message of messages) Reflect.get(globalThis, MIDI_OUT)?.(JSON.stringify(message));
  };
  if (at > performance.now()) setTimeout(deliver, at - performance.now());
  else deliver();
}

function addPort(grant: Grant, name: string, type: MIDIPortType): MIDIPort {
  const become = async (connection: MIDIPortConnectionState): Promise<MIDIPort> => {
    if (port.connection === connection) return port;
    await Object.assign(port, { connection });
    tellOfChange(grant, port);
    return port;
  };
  const fields = {
    ...{ id: `clx-${name}`, name: `CLX ${name}`, manufacturer: VIRTUAL_MIDI_MAKER, version: "", type },
    ...{ state: "connected", connection: "closed" },
    open: (): Promise<MIDIPort> => become("open"),
    close: (): Promise<MIDIPort> => become("closed"),
    ...(type === "output" && { send: sendOut, clear(): void {} }),
  };
  const kind = type === "input" ? globalThis.MIDIInput : globalThis.MIDIOutput;
  const port = posingTarget<MIDIPort>(kind, fields, ["midimessage", "statechange"], (event, listening) => {
    if (event !== "midimessage") return;
    grant.heard[listening ? "add" : "delete"](port);
    if (listening) void become("open");
  });
  (grant[`${type}s`] as Map<string, MIDIPort>).set(port.id, port);
  return port;
}

/** Adds the real ports, now and as they come and go. */
function follow(grant: Grant, real: MIDIAccess, announce: boolean): void {
  const take = (port: MIDIPort, tell: boolean): void => {
    const ports = grant[`${port.type}s`] as Map<string, MIDIPort>;
    if (port.state === "connected") ports.set(port.id, port);
    else ports.delete(port.id);
    if (tell) tellOfChange(grant, port);
  };
  for (const port of [...real.inputs.values(), ...real.outputs.values()]) take(port, announce);
  real.addEventListener("statechange", ({ port }) => port && take(port, true));
}

/** Gives `navigator.requestMIDIAccess` our ports, beside any real ones. Returns what takes their messages. */
export function virtualMidi(names: string[]): (message: Extract<PageMessage, { kind: "midi" }>) => boolean {
  const real = Navigator.prototype.requestMIDIAccess;
  const plugged = new Set(names);
  const grants: Grant[] = [];
  Navigator.prototype.requestMIDIAccess = async function requestMIDIAccess(options?: MIDIOptions): Promise<MIDIAccess> {
    const ports = { inputs: new Map(), outputs: new Map() };
    const fields = { ...ports, sysexEnabled: !!options?.sysex };
    const access = posingTarget<MIDIAccess>(globalThis.MIDIAccess, fields, ["statechange"]);
    const grant: Grant = { access, ...ports, heard: new Set() };
    for (const name of plugged) addPort(grant, name, "input");
    addPort(grant, "in", "output");
    grants.push(grant);
    const permission = await navigator.permissions?.query({ name: "midi", ...options }).catch(() => {});
    const granted = permission?.state === "granted";
    const followed = real?.call(navigator, options).then(
      (given) => follow(grant, given, !granted),
      () => {},
    );
    // Our ports do not wait for a person to answer the browser's question. Theirs are plugged in when they have.
    if (granted) await followed;
    return access;
  };
  return ({ name, bytes, gone }): boolean => {
    let heard = false;
    plugged[gone ? "delete" : "add"](name);
    for (const grant of grants) {
      const known = grant.inputs.get(`clx-${name}`);
      if (gone && !known) continue;
      const port = known ?? addPort(grant, name, "input");
      if (gone) grant.inputs.delete(Object.assign(port, { state: "disconnected" }).id);
      if (gone || !known) tellOfChange(grant, port);
      if (!bytes || port.connection !== "open" || !grant.heard.has(port)) continue;
      heard = true;
      port.dispatchEvent(
        posing(globalThis.MIDIMessageEvent, { data: Uint8Array.from(bytes) }, new Event("midimessage")),
      );
    }
    return heard;
  };
}
