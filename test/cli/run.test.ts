import { readFileSync } from "node:fs";
import { join } from "node:path";
import sharp from "sharp";
import { describe, expect, it } from "vitest";
import { clx, folder, jsonLines, start, until } from "./clx.ts";
import { site } from "./site.ts";

describe("clx run", () => {
  it("runs files in order, with includes and variables; the echo is on stderr and results on stdout", async () => {
    const { url, log } = await site();
    const cwd = folder({
      "flows/a.script": "\ufefffill Name $who\r\nrun save\r\n$t = read total",
      "flows/save.script": "click Save",
      "b.script": 'read total\nwf btn "Save"\nfill Name "$who $t"; click Save; done "Bye"',
    });
    const { code, stdout, stderr } = await clx(
      ["run", "flows/a.script", "b.script", "--url", url, "--var", "who=A=B; k ret"],
      { cwd },
    );
    expect({ code, log }).toEqual({ code: 0, log: ["save A=B; k ret", "save A=B; k ret 42"] });
    expect(stdout).toMatch(/^42\n\[OK wf\] matched: btn "Save" @\d+,\d+\nBye\n$/);
    expect(stderr).toMatch(/^(\[ +\d+ms\] > .*\n){9}$/);
  });

  it("ends at a failure, later files too, and says what did not run", async () => {
    const { url, log } = await site();
    const cwd = folder({ "a.script": "click Nothing 10ms\nclick Save", "b.script": "click Save" });
    const { code, stderr } = await clx(["run", "a.script", "b.script", "--url", url], { cwd });
    expect({ code, log }).toEqual({ code: 1, log: [] });
    expect(stderr).toMatch(/error: click Nothing 10ms: .*\nnot run: click Save\nnot run: b.script\n$/);
  });

  it("writes one JSON line a top-level statement, and keeps going if asked", async () => {
    const { url } = await site();
    const script = "click Nothing 10ms; r 2 { read total; w 1 }; $x = read total; @side: { read title }";
    const { code, stdout } = await clx(["run", "-e", script, "--url", url, "--json", "--keep-going"]);
    const total = { source: "read total", value: "42" };
    expect(code).toBe(1);
    expect(jsonLines(stdout)).toMatchObject([
      { source: "click Nothing 10ms", ok: false, error: expect.stringContaining("not found") },
      { ok: true, values: [total, total] },
      { source: "$x = read total", ok: true, value: "42", atMs: expect.any(Number), tookMs: expect.any(Number) },
      { ok: true, channel: "side", values: [{ value: "Profile" }] },
    ]);
  });

  it("puts the text of done and fail in their JSON lines", async () => {
    const cwd = folder({ "a.script": '$t = read total; if total { done "Sum $t" }', "b.script": 'fail "No $t"' });
    const { code, stdout } = await clx(["run", "a.script", "b.script", "--url", (await site()).url, "--json"], { cwd });
    expect(code).toBe(1);
    expect(jsonLines(stdout)).toMatchObject([
      { value: "42" },
      { ok: true, value: "Sum 42" },
      { ok: false, error: "No 42" },
    ]);
  });

  it("writes pictures and appended results under --out, over nothing that is there", async () => {
    const { url } = await site();
    const cwd = folder({ "out/screen-1.jpeg": "mine" });
    const flags = ["--url", url, "--out", "out", "--viewport", "640x400"];
    const { code, stdout } = await clx(["run", "-e", "? screen", "-e", "read total >> t.txt", ...flags], { cwd });
    expect({ code, stdout }).toEqual({ code: 0, stdout: "out/screen-2.jpeg\n[1 appended to t.txt]\n" });
    expect(await sharp(join(cwd, "out/screen-2.jpeg")).metadata()).toMatchObject({ width: 640, height: 400 });
    expect(readFileSync(join(cwd, "out/t.txt"), "utf8")).toBe("42\n");
  });

  it("keeps a secret out of its output, and holds to the policy", async () => {
    const { url, log } = await site();
    const other = await site();
    const script = `fill Password $PW; click Save; look; fill Name $PW; click Delete; navigate ${other.url}; eval "1"`;
    const flags = ["--url", url, "--secret", "PW", "--origins", url, "--json", "--keep-going"];
    const { stdout, stderr } = await clx(["run", "-e", script, ...flags], { env: { PW: "s3cret!" } });
    expect(log).toEqual(["save s3cret!"]);
    expect(
      jsonLines(stdout)
        .map(({ code }) => code ?? "ok")
        .join(" "),
    ).toBe("ok ok ok refused refused refused refused");
    expect(stdout + stderr).not.toContain("s3cret");
  });

  it("asks at a terminal before each dangerous action, and shows no page's control characters", async () => {
    const { url, log } = await site();
    const run = start(["run", "-e", "read trap; click Delete; click Delete", "--url", url], { terminal: true });
    for (const [index, answer] of ["y\n", "\n"].entries()) {
      await until(() => run.stdout.split("[y/N]").length > index + 1);
      run.child.stdin.write(answer);
    }
    expect((await run.ended).code).toBe(1);
    expect(log).toEqual(["delete"]);
    expect(run.stdout).toMatch(/a.\[2Jb.*the user declined/s);
    expect(run.stdout).not.toContain("\x1b");
  });

  it.each(["SIGINT", "SIGTERM"])("lets go of its keys and exits 130 on %s", async (signal) => {
    const { url, log } = await site();
    const run = start(["run", "-e", "k d:x; w 600s; click Save", "--url", url]);
    await until(() => log.length);
    run.child.kill(signal);
    expect((await run.ended).code).toBe(130);
    expect(log).toEqual(["keydown", "keyup"]);
  });

  it("stops quietly when nobody reads its output", async () => {
    const { url } = await site();
    const run = start(["run", "-e", "r 0 { read total }", "--url", url]);
    await until(() => run.stdout);
    run.child.stdout.destroy();
    expect((await run.ended).code).toBe(1);
    expect(run.stderr).not.toMatch(/EPIPE|error/);
  });
});

describe("clx run -", () => {
  it("runs each statement as it arrives, across a split character, and skips a malformed one", async () => {
    const { url, log } = await site();
    const run = start(["run", "-", "--url", url]);
    const bytes = Buffer.from("read total\nfill Name 你好\nclik Save\nclick Save");
    run.child.stdin.write(bytes.subarray(0, 22));
    await until(() => run.stdout === "42\n");
    run.child.stdin.end(bytes.subarray(22));
    expect((await run.ended).code).toBe(1);
    expect(log).toEqual(["save 你好"]);
    expect(run.stderr).toContain('3:1: unknown verb "clik"');
  });

  it("exits at a failure though its input stays open", async () => {
    const run = start(["run", "-", "--url", (await site()).url]);
    run.child.stdin.write("click Nothing 10ms\n");
    expect((await run.ended).code).toBe(1);
  });

  it("types nothing of UTF-16", async () => {
    const { code, stderr } = await clx(["run", "-", "--url", (await site()).url], {
      input: Buffer.from('k "hi"\n', "utf16le"),
    });
    expect(code).toBe(2);
    expect(stderr).toMatch(/^error: .*not UTF-8 text.*\n$/);
  });
});
