import { NAME, show } from "../language/strings.ts";
import { SetupError } from "../runtime/errors.ts";
import type { DeviceSpec } from "./ports.ts";

const MOST = { pad: 8, midi: 16 };

/** The device that a name such as `pad2` stands for. Throws if its number is out of range. */
export function numbered(name: string): DeviceSpec | undefined {
  const [, kind, number] = /^(pad|midi)(\d+)$/.exec(name) ?? [];
  if (kind !== "pad" && kind !== "midi") return undefined;
  if (!(+(number as string) >= 1 && +(number as string) <= MOST[kind]))
    throw new SetupError(`there is no ${name}: use ${kind}1 to ${kind}${MOST[kind]}`);
  return { kind, name: `${kind}${Number(number)}` };
}

function declare(text: string): DeviceSpec {
  const [, given, what = "", target] = /^(?:([^=:]*)=)?([^:]*)(?::(.+))?$/s.exec(text.trim()) ?? [];
  const device = numbered(what === "pad" || what === "midi" ? `${what}1` : what);
  const name = given?.replace(/^@/, "") ?? device?.name ?? "";
  const named = numbered(name);
  if (!device || !NAME.test(name) || (target && device.kind === "pad") || (named && named.kind !== device.kind))
    throw new SetupError(
      `${show(text)} is not a device. Write pad, pad2, midi, midi2, midi:PORT, voice, NAME=pad, NAME=midi or NAME=midi:PORT`,
    );
  return { kind: device.kind, name: named?.name ?? name, target };
}

/** What a host's list of devices declares, and the verbs that it thereby offers to a model. */
export function readDeclarations(texts: string[] = []): { specs: DeviceSpec[]; verbs: string[] } {
  const specs = texts.filter((text) => text !== "voice").map(declare);
  const twice = specs.find(({ name }, index) => specs.findIndex((other) => other.name === name) < index);
  if (twice)
    throw new SetupError(`the device ${twice.name} is declared twice. Name one of them, as in NAME=${twice.kind}`);
  const verbs: string[] = specs.map(({ kind }) => (kind === "pad" ? "p" : "M"));
  return { specs, verbs: texts.includes("voice") ? [...verbs, "v"] : verbs };
}
