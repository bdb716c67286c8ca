import { setTimeout as sleep } from "node:timers/promises";
import { createDevices } from "../../src/devices/devices.ts";
import { emptySurface } from "../../src/devices/empty-surface.ts";
import type { Port } from "../../src/devices/ports.ts";
import { openBrowser } from "../../src/entries/browser.ts";
import { type Bus, createBus } from "../../src/runtime/bus.ts";
import { startSite } from "../../test/support/web-site.ts";
import { type Contender, race, summarise } from "../support/measure.ts";
import { figure, printTable } from "../support/report.ts";
import { openSynth, PORT, systemDispatch } from "./system.ts";

const ROUNDS = 500;
const NOTES = 1200;
const PERIOD_MS = 50;
/** Drift compares the first and the last this many notes. */
const ENDS = 40;

const TUNE = `r ${NOTES} { M n 60 100 25ms; w 25ms }`;
const PAGE = `<canvas width=1000 height=600></canvas><script>
window.onsets = [];
window.ready = navigator.requestMIDIAccess().then(({ inputs }) => inputs.forEach((input) => {
  input.onmidimessage = ({ data }) => data[0] === 0x90 && onsets.push(performance.now());
}));
window.draw = () => {
  const pen = document.querySelector("canvas").getContext("2d");
  pen.reset();
  pen.font = "24px sans-serif";
  for (let line = 1; line < 15; line++) pen.fillText("Score " + Math.round(Math.random() * 1e6) + " on level " + line, 20, line * 40);
};
</script>`;

function verbs(bus: Bus, where: string, seen: (what: "trigger" | "notes") => unknown): Contender[] {
  const expect = async (what: "trigger" | "notes", value: number): Promise<void> => {
    if ((await seen(what)) !== value) throw new Error(`the ${what} did not arrive ${where}`);
  };
  return [
    {
      name: `\`p\`, ${where}`,
      run: (round) => bus.dispatch({ type: "p", trigger: "lt", amount: round % 2 }),
      check: (round) => expect("trigger", round % 2),
    },
    {
      name: `\`M\`, ${where}`,
      run: () => bus.dispatch({ type: "M", action: "on", note: 60 }),
      check: (round) => expect("notes", round + 1),
    },
  ];
}

/** Our own share: the ports only keep what they are sent. */
function inMemory(): { bus: Bus; contenders: Contender[]; onsets: number[] } {
  const kept = { trigger: 0 };
  const onsets: number[] = [];
  const port = async <Message>(keep: (message: Message) => unknown): Promise<Port<Message>> => ({
    send: (message): undefined => void keep(message),
    close(): void {},
  });
  const { handlers } = createDevices({
    pad: () => port(({ lt }) => Object.assign(kept, { trigger: lt })),
    midi: () => port(([status]) => status === 0x90 && onsets.push(performance.now())),
  });
  const bus = createBus({ surface: emptySurface(), handlers });
  const contenders = verbs(bus, "up to the port", (what) => (what === "notes" ? onsets.length : kept.trigger));
  return { bus, contenders, onsets };
}

/** A note's error is its distance from an even grid, laid where it fits best. */
function steadiness(name: string, onsets: number[]): string[] {
  if (onsets.length !== NOTES) throw new Error(`${name}: ${onsets.length} of ${NOTES} notes came`);
  const offsets = onsets.map((at, index) => at - index * PERIOD_MS);
  const middle = (some: number[]): number => summarise(name, some).median;
  const grid = middle(offsets);
  const errors = offsets.map((offset) => Math.abs(offset - grid));
  const { median, p99 } = summarise(name, errors);
  const drift = middle(offsets.slice(-ENDS)) - middle(offsets.slice(0, ENDS));
  return [name, ...[drift, median, p99, Math.max(...errors)].map((ms) => ms.toFixed(2))];
}

export async function benchDevices(): Promise<void> {
  const site = await startSite();
  const path = site.add(PAGE);
  const page = (code: string): Promise<unknown> => site.evaluate(path, code);
  const synth = await openSynth();
  const devices = ["pad", "midi", ...(synth ? [`midi2=midi:${PORT}`] : [])];
  const bus = await openBrowser({ url: site.origin + path, devices });
  const memory = inMemory();
  const play = async (during: string): Promise<string[][]> => {
    const channels = synth ? ["midi1", "midi2"] : ["midi1"];
    await bus.run(channels.map((name) => `@${name}: ${TUNE}`).join("\n"));
    await memory.bus.run(TUNE, { script: true });
    while (channels.some((name) => bus.active.channels.includes(name))) await sleep(500);
    return [
      steadiness(`At the port, ${during}`, memory.onsets.splice(0)),
      steadiness(`In a page, ${during}`, (await page("onsets.splice(0)")) as number[]),
      ...(synth ? [steadiness(`On a system port, ${during}`, synth.onsets.splice(0))] : []),
    ];
  };
  try {
    await page("ready");
    const inPage = verbs(bus, "into a page and back", (what) =>
      page(what === "notes" ? "onsets.length" : "navigator.getGamepads()[0].buttons[6].value"),
    );
    const timings = [
      ...(await race(memory.contenders, { rounds: ROUNDS })),
      ...(await race(inPage, { rounds: ROUNDS })),
      ...(await systemDispatch(synth, ROUNDS)),
    ];
    printTable(
      "Pad and MIDI dispatch",
      ["", "Median ms", "p99 ms"],
      timings.map(({ name, median, p99 }) => [name, figure(median), figure(p99)]),
    );
    await bus.stop();
    await memory.bus.stop();
    memory.onsets.length = 0;
    await page("onsets.length = 0");
    const rows = await play("alone");
    let scans = 0;
    bus.on(
      (event) => event.type === "result" && event.command?.type === "?" && /Score/.test(`${event.value}`) && scans++,
    );
    await page("draw(); void setInterval(draw, 500)");
    await bus.run("? screen ocr; @ocr: r 0 { ? screen ocr }");
    rows.push(...(await play("while OCR runs")));
    if (!bus.active.channels.includes("ocr") || scans < 2) throw new Error("OCR did not keep reading the canvas");
    printTable(
      `A minute of MIDI at 20 notes a second (OCR read the screen ${scans} times)`,
      ["", "Drift ms", "Median jitter ms", "p99 jitter ms", "Worst ms"],
      rows,
    );
  } finally {
    await bus.close();
    synth?.close();
    site.close();
  }
}
