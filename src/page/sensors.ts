import { closest, IGNORED } from "../dom/nodes.ts";
import { type Vantage, watchKeys, watchPointer } from "../dom/person.ts";
import type { Point } from "../elements/geometry.ts";
import { CommandError, messageOf } from "../runtime/errors.ts";
import type { Sources } from "../senses/source.ts";
import { type ActiveApp, appSource } from "../senses/sources/app.ts";
import { audioSource } from "../senses/sources/audio.ts";
import { clipSource } from "../senses/sources/clip.ts";
import { dictation, type Transcriber } from "../senses/sources/dictation.ts";
import { keySource } from "../senses/sources/key.ts";
import { mouseSource } from "../senses/sources/mouse.ts";
import { showSystem } from "../senses/sources/sys.ts";
import { voiceSource } from "../senses/sources/voice.ts";
import type { PageOptions } from "./page-host.ts";
import { microphone, onDeviceDictation, tabSound } from "./sound.ts";

interface Machine {
  deviceMemory?: number;
  getBattery?(): Promise<{ level: number; charging: boolean }>;
}

/** Watches this window and its frames of the same origin, also those that load later. `origin` is a frame's 0,0. */
function inEveryFrame(
  signal: AbortSignal,
  options: PageOptions,
  watch: (vantage: Vantage, origin: () => Point) => void,
): void {
  const watched = new WeakSet<Document>();
  const enter = (inner: Document | null, origin: () => Point): void => {
    if (!inner?.defaultView || watched.has(inner)) return;
    watched.add(inner);
    watch({ window: inner.defaultView, signal, secretFields: options.secretFields }, origin);
    const scan = (): void => {
      for (const frame of inner.querySelectorAll("iframe")) {
        if (closest(frame, IGNORED)) continue;
        enter(frame.contentDocument, () => {
          const [outer, box] = [origin(), frame.getBoundingClientRect()];
          return { x: outer.x + box.x + frame.clientLeft, y: outer.y + box.y + frame.clientTop };
        });
      }
    };
    inner.addEventListener("load", scan, { capture: true, signal });
    scan();
  };
  enter(document, () => ({ x: 0, y: 0 }));
}

async function route(): Promise<ActiveApp> {
  const url = location.pathname + location.search + location.hash;
  const { title, hidden } = document;
  return { id: `${hidden} ${url}`, app: location.host, title, url, ...(hidden && { hidden }) };
}

async function system(): Promise<string> {
  const { deviceMemory = 0, getBattery } = navigator as Machine;
  const power = await getBattery?.call(navigator).catch(() => undefined);
  return showSystem({
    cores: navigator.hardwareConcurrency,
    memory: deviceMemory * 2 ** 30,
    battery: power && { percent: power.level * 100, plugged: power.charging },
  });
}

async function clipboard(): Promise<string> {
  try {
    return await navigator.clipboard.readText();
  } catch (error) {
    const fix = "the page must have the focus, and the person must allow it";
    throw new CommandError("failed", `the clipboard cannot be read (${messageOf(error)}); ${fix}`);
  }
}

/** The sensors inside a page. Our input there is synthetic, so the browser itself tells it from the person's. */
export function pageSources(options: PageOptions, transcribe: Transcriber | undefined): Sources {
  return {
    key: keySource((tell, signal) => inEveryFrame(signal, options, (vantage) => watchKeys(vantage, tell))),
    mouse: mouseSource((tell, signal) =>
      inEveryFrame(signal, options, (vantage, origin) =>
        watchPointer(vantage, (deed) => tell({ ...deed, x: deed.x + origin().x, y: deed.y + origin().y })),
      ),
    ),
    app: appSource(route),
    clip: clipSource(clipboard),
    sys: { query: system },
    voice: voiceSource(microphone, transcribe ? dictation(microphone, () => transcribe) : onDeviceDictation),
    audio: audioSource(tabSound),
  };
}
