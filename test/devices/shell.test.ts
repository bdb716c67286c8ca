import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { shellScript } from "../../src/devices/system/shell-script.ts";
import { openDevices } from "../../src/entries/devices.ts";
import { folder, start, until } from "../cli/clx.ts";

async function shell(options = {}) {
  const bus = await openDevices({ allow: ["shell"], ...options });
  onTestFinished(() => bus.close());
  return { bus, run: async (text) => (await bus.run(text)).results.at(-1) };
}

/** A process that nobody has reaped yet has ended all the same. */
const alive = (pid) => existsSync(`/proc/${pid}`) && !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));

describe.runIf(process.platform === "linux")("!", () => {
  it("needs --allow shell", async () => {
    await expect((await shell({ allow: [] })).run("! echo hi")).rejects.toThrow("it needs --allow shell");
  });

  it("gives stdout as its value, and stderr as a note", async () => {
    const { run, bus } = await shell();
    expect(await run("$x = ! echo 你好 | cat; echo careful >&2; cat")).toMatchObject({ notes: ['stderr: "careful"'] });
    expect(bus.vars.x).toBe("你好");
  });

  it("fails with the exit code and the end of the output", async () => {
    await expect((await shell()).run("! seq 5000; echo broken >&2; exit 3")).rejects.toThrow(
      /^the command exited with code 3: "….*5000\\nbroken"$/,
    );
  });

  const PLACES = ["$v", '"$v"', "'$v'", '"$(printf %s $v)"', `"$(printf %s '$v')"`, '"`printf %s $v`"'];
  it.each([
    "a  b *",
    "; echo ran #",
    "$(echo ran)`echo ran`",
    `'; echo ran; '`,
    '"; echo ran; "',
    "\\",
    "x\ny",
    "",
    "$HOME",
  ])("takes %j as one word, however it is quoted", async (v) => {
    const { run } = await shell({ vars: { v } });
    for (const place of PLACES) expect((await run(`! printf '[%s]' ${place}`)).value).toBe(`[${v}]`);
    expect((await run(`! printf '[%s]' "it's $v" \\\\$v $$v`)).value).toBe(`[it's ${v}][\\${v}][$${v}]`);
  });

  it("leaves the shell its own variables, and does not run a variable as a command line", async () => {
    const { run } = await shell({ vars: { v: "echo ran", nul: "a\0b", big: "x".repeat(3e6) } });
    expect((await run("! n=4; echo $n \\$v.")).value).toBe("4 .");
    await expect(run("! $v")).rejects.toThrow("exited with code 127");
    await expect(run("! echo $nul")).rejects.toThrow("$nul holds a NUL character");
    await expect(run("! echo $big")).rejects.toThrow("more than the system lets a program be given");
  });

  it("gives a command no secret", async () => {
    vi.stubEnv("PASS", "hunter2!");
    onTestFinished(() => vi.unstubAllEnvs());
    const { run } = await shell({ secrets: { PASS: "hunter2!" } });
    await expect(run("! echo $PASS")).rejects.toThrow("only into a password field");
    expect((await run("! printenv PASS | wc -c")).value).toBe("0");
  });

  it("keeps 64 KiB of output, and counts the rest", async () => {
    const { value, notes } = await (await shell()).run("! yes abc | head -c 20000000");
    expect(value).toHaveLength(65_535);
    expect(notes).toEqual([`${20e6 - 65_536} more bytes of output are left out`]);
  });

  it("kills a command at its time limit", async () => {
    await expect((await shell()).run('! "sleep 600" 50ms')).rejects.toMatchObject({ code: "timeout" });
  });

  it("kills all that a command started when the bus stops", async () => {
    const file = join(folder(), "pid");
    const { run, bus } = await shell({ vars: { file } });
    const ran = run("! sleep 600 & echo $! > $file; wait").catch((error) => error.code);
    const pid = await until(() => existsSync(file) && Number(readFileSync(file, "utf8")));
    await bus.stop();
    expect(await ran).toBe("stopped");
    await until(() => !alive(pid));
  });

  it("kills all that a command started when our process is killed", async () => {
    const cwd = folder();
    const { child } = start(
      ["run", "--device", "voice", "--allow", "shell", "-e", "! cat; sleep 600 & echo $! > pid; wait"],
      { cwd },
    );
    const file = join(cwd, "pid");
    const pid = await until(() => existsSync(file) && Number(readFileSync(file, "utf8")));
    child.kill("SIGKILL");
    await until(() => !alive(pid));
  });

  it("does not wait for a program that is left in the background", async () => {
    const pid = Number((await (await shell()).run("! sleep 600 & echo $!")).value);
    expect(alive(pid)).toBe(true);
    process.kill(pid);
  });
});

it("for PowerShell, a variable becomes a reference to the environment", () => {
  expect(shellScript('echo $v "a $v" $HOME', { v: "'; calc" }, "powershell")).toEqual({
    // biome-ignore lint/suspicious/noTemplateCurlyInString: this is PowerShell
    script: 'echo ${env:CLX_VAR_0} "a ${env:CLX_VAR_1}" $HOME',
    env: { CLX_VAR_0: "'; calc", CLX_VAR_1: "'; calc" },
  });
  expect(() => shellScript("echo '$v'", { v: "x" }, "powershell")).toThrow("Use double quotes");
});
