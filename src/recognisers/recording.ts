import { spawn } from "node:child_process";
import { CommandError, SetupError } from "../runtime/errors.ts";
import { RATE, type Recorder } from "../senses/sources/sound.ts";

type Environment = Record<string, string | undefined>;
export type SoundInput = "microphone" | "system";

/** How long a device may take to give its first sound. */
const START_MS = 15_000;

function commandFor(input: SoundInput, env: Environment): { command: string[]; install: string } {
  const device = input === "microphone" ? env.CLX_MIC : env.CLX_AUDIO;
  if (process.platform === "linux") {
    const source = device || (input === "microphone" ? "@DEFAULT_SOURCE@" : "@DEFAULT_MONITOR@");
    const format = `--raw --format=s16le --rate=${RATE} --channels=1 --latency-msec=40 --client-name=clx`;
    return { command: ["parec", `--device=${source}`, ...format.split(" ")], install: "apt install pulseaudio-utils" };
  }
  if (input === "system" && !device)
    throw new SetupError(
      "This system records its own sound only through a loopback device. Set CLX_AUDIO to one's name",
    );
  const mac = process.platform === "darwin";
  const format = `-t raw -L -e signed -b 16 -c 1 -r ${RATE} -`;
  return {
    command: [
      "sox",
      "-q",
      "--buffer",
      "1280",
      "-t",
      mac ? "coreaudio" : "waveaudio",
      device || "default",
      ...format.split(" "),
    ],
    install: mac ? "brew install sox" : "winget install ChrisBagwell.SoX",
  };
}

/** Records in a process of the system's own tool, which ends when its pipe does, however we end. */
export function recorder(input: SoundInput, env: Environment): Recorder {
  const what = input === "microphone" ? "the microphone" : "the system's sound";
  return (hear, { signal, fail }) =>
    new Promise((resolve, reject) => {
      const { command, install } = commandFor(input, env);
      const [program = "", ...args] = command;
      const child = spawn(program, args, { env, signal, stdio: ["ignore", "pipe", "pipe"], windowsHide: true });
      let [log, odd, failed] = ["", Buffer.alloc(0), reject];
      const end = (error: Error): void => {
        clearTimeout(slow);
        child.kill();
        if (signal.aborted) reject(signal.reason);
        else failed(error);
        failed = (): void => {};
      };
      const lost = (cause: string): void => {
        const fix = `Check that the sound server runs, or name a device in ${input === "system" ? "CLX_AUDIO" : "CLX_MIC"}`;
        end(new CommandError("failed", `${what} cannot be recorded (${cause}). ${fix}`));
      };
      const slow = setTimeout(lost, START_MS, "it gives no sound");
      child.stderr.on("data", (text) => {
        log ||= `${text}`.replace(/\n.*/s, "");
      });
      child.stdout.once("data", () => {
        clearTimeout(slow);
        failed = fail;
        resolve();
      });
      child.stdout.on("data", (chunk: Buffer) => {
        const bytes = Buffer.concat([odd, chunk]);
        odd = bytes.subarray(bytes.length & ~1);
        if (!signal.aborted) hear(new Int16Array(new Uint8Array(bytes).buffer, 0, bytes.length >> 1));
      });
      child.on("error", (error: NodeJS.ErrnoException) =>
        end(error.code === "ENOENT" ? new SetupError(`Recording ${what} needs ${program}. Run: ${install}`) : error),
      );
      child.on("close", () => lost(log || `${program} ended`));
    });
}
