import { spawn } from "node:child_process";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { clx, folder, launch, until } from "../cli/clx.ts";

const say = (text, env) => clx(["run", "--device", "voice", "-e", text], { env });

describe.runIf(process.platform === "linux")("v", () => {
  it("is heard on the sound server, also when its text looks like a flag", async () => {
    const home = folder();
    const socket = join(home, "socket");
    const env = { HOME: home, XDG_RUNTIME_DIR: home, PULSE_SERVER: `unix:${socket}` };
    const modules = ["module-null-sink sink_name=out", `module-native-protocol-unix auth-anonymous=1 socket=${socket}`];
    const flags = ["-n", "--exit-idle-time=-1", "--use-pid-file=no", "--disable-shm"];
    const server = launch(["pulseaudio", ...flags, ...modules.flatMap((each) => ["-L", each])], { env });
    await until(async () => (await launch(["pactl", "info"], { env }).ended).code === 0);
    const recorder = spawn(
      "parec",
      ["-d", "out.monitor", "--format=u8", "--channels=1", "--rate=8000", "--latency-msec=50"],
      {
        env: { ...process.env, ...env },
      },
    );
    let [total, loud] = [0, 0];
    recorder.stdout.on("data", (samples) => {
      total += samples.length;
      loud += samples.filter((sample) => Math.abs(sample - 128) > 8).length;
    });
    try {
      await until(() => total);
      expect(loud).toBe(0);
      expect((await say('v "--version [[a"', env)).code).toBe(0);
      await until(() => loud > 500);
    } finally {
      recorder.kill();
      server.child.kill();
      await server.ended;
    }
  });

  it("fails where there is no sound output", async () => {
    const home = folder({ "alsa.conf": "" });
    const env = { HOME: home, PULSE_SERVER: `unix:${home}/none`, ALSA_CONFIG_PATH: join(home, "alsa.conf") };
    const { code, stderr } = await say('v "hello"', env);
    expect(code).toBe(1);
    expect(stderr).toContain("Check that there is a sound output");
  });

  it("says what to install where there is no voice", async () => {
    expect((await say('v "hello"', { PATH: folder() })).stderr).toContain("sudo apt install espeak-ng");
  });
});
