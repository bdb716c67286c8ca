/** Runs in the guest. It uses the built package as a user does, and prints what other programs saw, as JSON. */
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { openDevices } from "../../../dist/devices.js";

const { pads, lerp, midi, exits, doctor } = JSON.parse(process.argv[2]);
const tell = (name, value) => console.log(`\nRESULT ${JSON.stringify([name, value])}`);

async function until(test, what) {
  for (const deadline = Date.now() + 300_000; !(await test()); await sleep(100))
    if (Date.now() > deadline) throw new Error(`never saw ${what ?? test}`);
}

function watch(...command) {
  const child = spawn("stdbuf", ["-oL", ...command]);
  const seen = { child, text: "" };
  child.stdout.on("data", (chunk) => (seen.text += chunk));
  return seen;
}

const padNodes = () =>
  readdirSync("/sys/class/input")
    .filter((node) => /^event/.test(node))
    .filter((node) => /X-Box/.test(readFileSync(`/sys/class/input/${node}/device/name`, "utf8")))
    .map((node) => `/dev/input/${node}`);

async function evtest(node) {
  const seen = watch("evtest", node);
  await until(() => seen.text.includes("Testing ..."));
  seen.events = () =>
    [...seen.text.matchAll(/\((\w+)\), value (-?\d+)\n/g)].map(([, code, value]) => `${code} ${value}`);
  return seen;
}

async function aseqdump(...args) {
  const seen = watch("aseqdump", ...args);
  await until(() => seen.text.includes("Source"));
  seen.port = /at port (\S+)\./.exec(seen.text)?.[1];
  seen.events = () =>
    [...seen.text.matchAll(/^ *\d+:\d+ +((?:Note|Control|Pitch|Program).*)\n/gm)].map(([, line]) =>
      line.replace(/ +/g, " "),
    );
  return seen;
}

const clientOf = (port, flag) =>
  new RegExp(`client (\\d+):.*\\n +0 '${port} *'`).exec(execFileSync("aconnect", [flag], { encoding: "utf8" }))?.[1];

/** Everything that an observer sees of some statements. A last event that nothing else makes shows when that is all. */
async function between(seen, work, [end, last]) {
  const from = seen.events().length;
  await work();
  await end();
  await until(() => seen.events().slice(from).includes(last), last);
  const events = seen.events().slice(from);
  return events.slice(0, events.indexOf(last));
}

const synth = await aseqdump();
const bus = await openDevices({ devices: ["pad", "two=pad", "midi", "midi2=midi:aseqdump"] });
const readings = bus.senses.listen({ budget: 4000 });
async function sensed(last) {
  const lines = [];
  await until(async () => lines.push(...(await readings.take()).lines) && lines.includes(last), last);
  return lines;
}
await bus.run("S pad mode full 1000; S midi on");

const [first, second] = await Promise.all(padNodes().map(evtest));
tell("identity", first.text.slice(0, first.text.indexOf("Supported")));
let marks = 0;
const padMark = (channel = "") => [() => bus.run(`${channel}p lt ${marks / 255}`), `ABS_Z ${++marks}`];
tell("pad", await between(first, () => bus.run(pads), padMark()));
tell("lerp", await between(first, () => bus.run(lerp), padMark()));
await bus.stop();
tell(
  "second pad",
  await between(second, () => bus.run("@two: p d:b; @two: p ls 0 1", { script: true }), padMark("@two: ")),
);
await bus.stop();

const own = await aseqdump("-p", clientOf("CLX midi1", "-i"));
const midiMark = (channel = "") => [() => bus.run(`${channel}M pc ${marks}`), `Program change 0, program ${++marks}`];
tell("midi", await between(own, () => bus.run(midi), midiMark()));
tell("second port", await between(synth, () => bus.run("@midi2: M n 48 80", { script: true }), midiMark("@midi2: ")));
own.child.kill();
tell("own input", (await readings.take()).lines);

// Another program's pad: a copy of ours, made by evemu.
writeFileSync("/dev/pad.desc", execFileSync("evemu-describe", [padNodes()[0]]));
const before = padNodes();
let other, node;
async function plug() {
  other = watch("evemu-device", "/dev/pad.desc");
  const lines = await sensed("[pad] connected");
  node = padNodes().find((each) => !before.includes(each));
  return lines;
}
const connected = await plug();
const send = (code, value) =>
  execFileSync("evemu-event", [
    node,
    "--sync",
    "--type",
    `EV_${code.startsWith("BTN") ? "KEY" : "ABS"}`,
    "--code",
    code,
    "--value",
    `${value}`,
  ]);
send("BTN_SOUTH", 1);
send("BTN_SOUTH", 0);
send("BTN_WEST", 1);
send("BTN_WEST", 0);
send("ABS_X", 16384);
send("ABS_Y", -32768);
send("ABS_RZ", 255);
tell("pad full", [...connected, ...(await sensed("[pad] ls 0.5 1 rs 0 0 lt 0 rt 1"))]);
tell("pad query", await bus.dispatch({ type: "?", sensor: "pad" }));
await bus.run("S pad mode stick 10");
send("BTN_EAST", 1);
send("ABS_RX", -32768);
tell("pad stick", await sensed("[pad] ls 0.5 1 rs -1 0"));
await bus.run("S pad mode event");
await readings.take();
send("ABS_X", 0);
send("ABS_HAT0Y", -1);
send("BTN_EAST", 0);
const events = await sensed("[pad] u:b");
other.child.kill();
tell("pad event", [...events, ...(await sensed("[pad] disconnected"))]);

writeFileSync("/dev/pad.desc", readFileSync("/dev/pad.desc", "utf8").replace("I: 0003 045e", "I: 0003 054c"));
await plug();
send("BTN_WEST", 1);
send("BTN_SOUTH", 1);
tell("Sony pad", await sensed("[pad] d:a"));
other.child.kill();
await sensed("[pad] disconnected");

// A MIDI file: two notes, a wheel, a bend and a program, played by aplaymidi.
const track = [
  0, 0x90, 60, 90, 0, 0x91, 64, 70, 1, 0x80, 60, 0, 0, 0xb0, 1, 33, 0, 0xe0, 0, 96, 0, 0xc0, 7, 0, 255, 47, 0,
];
const text = (letters) => [...Buffer.from(letters)];
const header = [...text("MThd"), 0, 0, 0, 6, 0, 0, 0, 1, 0, 96, ...text("MTrk"), 0, 0, 0, track.length];
writeFileSync("/dev/tune.mid", Buffer.from([...header, ...track]));
execFileSync("aplaymidi", ["-d", "0", "-p", clientOf("CLX in", "-o"), "/dev/tune.mid"]);
tell("midi sensor", await sensed("[midi] pc 7"));
tell("midi query", await bus.dispatch({ type: "?", sensor: "midi" }));
await bus.close();
await until(() => !padNodes().length && !clientOf("CLX midi1", "-i"));
tell("closed", true);

// A process ends in the middle of a held note and a held button: the command by a signal, and a program by a fault.
const HOLD = "p d:a\nM cc 64 127\nM n 72 100 ch 2\n";
const dist = join(import.meta.dirname, "../../../dist");
const command = [`${dist}/clx.cjs`, "run", "-", "--device", "midi:aseqdump", "--device", "pad"];
const program = `const bus = await (await import("${dist}/devices.js")).openDevices({ devices: ["midi:aseqdump", "pad"] });
  process.on("SIGUSR2", () => { throw "the program crashed, as planned"; });
  await bus.stream(process.stdin.setEncoding("utf8"), { raw: true });`;
for (const name of exits) {
  const [args, signal] = name === "a crash" ? [["--input-type=module", "-e", program], "SIGUSR2"] : [command, name];
  const child = spawn(process.execPath, args, { stdio: ["pipe", "inherit", "inherit"] });
  const from = synth.events().length;
  child.stdin.write(HOLD);
  await until(() => synth.events().length === from + 2);
  const plugged = padNodes().length;
  child.kill(signal);
  await once(child, "exit");
  await until(() => synth.events().length >= from + 4 && !padNodes().length);
  tell(name, { plugged, midi: synth.events().slice(from).sort() });
}
if (doctor)
  tell("doctor", execFileSync(process.execPath, [`${dist}/clx.cjs`, "doctor", "pad", "midi"], { encoding: "utf8" }));
process.exit();
