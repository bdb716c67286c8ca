import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll } from "vitest";
import { until } from "../../desktop/support/session.ts";

/** The speakers, and apart from them a room with a microphone in it. Both are mono, since stereo halves the level. */
const SETUP = `load-module module-native-protocol-unix auth-anonymous=1 socket=@/socket
load-module module-null-sink sink_name=speakers channels=1 rate=16000 norewinds=1
load-module module-null-sink sink_name=room channels=1 rate=16000 norewinds=1
load-module module-remap-source source_name=mic master=room.monitor
set-default-sink speakers
set-default-source mic
`;

/** A private PulseAudio for the tests of one file. */
export function useSoundServer() {
  const home = mkdtempSync(join(tmpdir(), "clx-sound-"));
  const env = { PATH: process.env.PATH, HOME: home, XDG_RUNTIME_DIR: home, PULSE_SERVER: `unix:${home}/socket` };
  const run = async (command, ...args) => (await promisify(execFile)(command, args, { env, cwd: home })).stdout;
  writeFileSync(join(home, "setup.pa"), SETUP.replace("@", home));
  const server = spawn(
    "pulseaudio",
    ["-n", "-F", join(home, "setup.pa"), "--exit-idle-time=60", "--disable-shm", "--use-pid-file=no"],
    {
      env,
      stdio: "ignore",
    },
  );
  const exited = once(server, "exit");
  const stop = async () => server.kill("SIGKILL") && exited;
  beforeAll(() =>
    until("PulseAudio", async () => (await run("pactl", "get-default-source")) === "mic\n").then(() => {}),
  );
  afterAll(() => stop().then(() => rmSync(home, { recursive: true, force: true })));
  return {
    env,
    run,
    stop,
    /** How many programs are recording. */
    recording: async () => (await run("pactl", "list", "source-outputs")).split("application.name").length - 1,
    async say(words: string) {
      await run("flite", "-voice", "rms", "-t", words, "said.wav");
      await run("paplay", "--device=room", "said.wav");
    },
    /** Plays a sine at half of full scale, which is 9 dB below it, until what it gives is called. */
    tone(device: string, hertz: number) {
      const samples = Int16Array.from(
        { length: 16_000 * 60 },
        (_, at) => Math.sin((at * hertz * Math.PI) / 8000) * 16_384,
      );
      writeFileSync(join(home, "tone.raw"), samples);
      const args = [`--device=${device}`, "--raw", "--rate=16000", "--channels=1", "tone.raw"];
      const player = spawn("paplay", args, { env, cwd: home, stdio: "ignore" });
      return () => void player.kill();
    },
  };
}
