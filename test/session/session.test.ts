import { chmodSync, mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { block } from "../agent/scripted.ts";
import { folder, jsonLines, until } from "../cli/clx.ts";
import { site } from "../cli/site.ts";
import { modelServer } from "../models/model-server.ts";
import { processesUnder } from "./processes.ts";
import { shell } from "./shell.ts";

describe("a session", () => {
  it("keeps refs, variables, holds and its policy from call to call, and closes whole", async () => {
    const { url, log } = await site();
    const { clx, open, gone, sockets, home } = shell();
    const opened = await open(["--url", url, "--secret", "PW"], { env: { PW: "tiger-lily-9" } });
    const [, ref] = /(\w+) btn "Save"/.exec(opened.stdout);
    expect(statSync(sockets).mode & 0o777).toBe(0o700);
    expect(await clx(["run", "-e", "$n = read total; k d:x", "--var", "who=Ada"])).toMatchObject({
      code: 0,
      stderr: expect.stringContaining("Still held:"),
    });
    expect(log).toEqual(["keydown"]);
    const filled = await clx(["run", "-e", 'k u:x; fill Name "$who $n" Password $PW', "--changes"]);
    expect(filled.stdout).toMatch(/field "Name" ="Ada 42"/);
    const cwd = folder({ "main.script": `run part\nread total >> n.txt`, "part.script": `click ${ref}` });
    expect(await clx(["run", "main.script"], { cwd })).toMatchObject({ code: 0 });
    await until(() => log.length > 2);
    expect(log).toEqual(["keydown", "keyup", "save Ada 42tiger-lily-9"]);
    expect(readFileSync(join(home, "out/n.txt"), "utf8")).toBe("42\n");
    expect(await clx(["run", "-qc", "-e", "? screen"])).toEqual({
      code: 0,
      stdout: expect.stringContaining(`${join(home, "out/screen-1.jpeg")}\n`),
      stderr: expect.not.stringContaining("ms] >"),
    });
    const piped = await clx(["run", "--json"], { input: "read total\nclick Delete\n" });
    expect([piped.code, ...jsonLines(piped.stdout)]).toMatchObject([1, { value: "42" }, { code: "refused" }]);

    const refusals = [
      [["run", "-e", "click Delete", "--allow", "danger"], /--allow is set when it opens/],
      [["run", "-e", "clik x"], /unknown verb/],
      [["run", "-e", "look", "--session", "other"], /other is not open.*clx open --session other/],
      [["open"], /open already/],
      [["open", "--session", "../x"], /cannot name a session/],
      [["open", "--session", "b", "--url", "http://127.0.0.1:1/"], /could not open/],
    ];
    for (const [args, message] of refusals)
      expect(await clx(args)).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
    expect((await clx(["open", "--list"])).stdout).toBe("default\n");

    const { origin } = await modelServer([block('$x = read Name\ndone "It is $x"')]);
    const model = ["--model", "compatible:m", "--base-url", `${origin}/v1`];
    expect(await clx(["agent", "Who?", ...model])).toMatchObject({ code: 0, stdout: "It is Ada 42\n" });
    expect(await clx(["repl"], { input: "r 2 {\nread total\n}\n" })).toMatchObject({ code: 0, stdout: "42\n42\n" });

    expect((await clx(["close"])).code).toBe(0);
    expect(readdirSync(sockets)).toEqual([]);
    await gone();
    expect(await clx(["run", "-e", "look"])).toMatchObject({ code: 2, stderr: expect.stringContaining("clx open") });
  }, 120_000);

  it("has a second client wait, and lets go of all when a client vanishes or is interrupted", async () => {
    const { url, log } = await site();
    const { clx, start, open, gone } = shell();
    const named = ["--session", "a"];
    await open(["--url", url, ...named]);
    const first = start(["run", "-e", "k d:x; wf never 0; click Save", ...named]);
    await until(() => log.length);
    const second = start(["run", "-e", "read total"], { env: { CLX_SESSION: "a" } });
    await until(() => second.stderr.includes("waiting for another client"));
    first.child.kill("SIGKILL");
    expect(await second.ended).toMatchObject({ code: 0, stdout: "42\n" });
    expect(log).toEqual(["keydown", "keyup"]);

    const third = start(["run", "-e", "@hold: k x 600s", "-e", "wf never 0", ...named]);
    await until(() => log.length === 3);
    third.child.kill("SIGINT");
    expect((await third.ended).code).toBe(130);
    expect(log.slice(2)).toEqual(["keydown", "keyup"]);

    const fourth = start(["run", "-e", "wf never 0", ...named]);
    await until(() => fourth.stderr.includes("> wf"));
    await clx(["close", "--all"]);
    expect(await fourth.ended).toMatchObject({ code: 1, stderr: expect.stringContaining("the session ended") });
    await gone();
  });

  it("says that it has died, leaves no browser, and can be opened again until it is idle", async () => {
    const { clx, open, gone, home, sockets } = shell();
    await open([]);
    const [holder] = processesUnder(join(home, "out"));
    process.kill(holder, "SIGKILL");
    await gone();
    expect(await clx(["run", "-e", "look"])).toMatchObject({ code: 2, stderr: expect.stringContaining("has died") });
    expect((await open(["--idle", "1s"])).code).toBe(0);
    await gone();
    expect(readdirSync(sockets)).toEqual([]);
  });

  it("refuses a socket folder that others can enter", async () => {
    const { open, sockets } = shell();
    mkdirSync(sockets);
    chmodSync(sockets, 0o777);
    expect(await open([])).toMatchObject({ code: 2, stderr: expect.stringContaining("only you can use") });
  });
});

describe("the repl", () => {
  it("completes, stops a statement on Ctrl+C, shows progress, and keeps history without passwords", async () => {
    const { url, log } = await site();
    const { start, home } = shell();
    const history = join(home, "clx/history");
    const launch = () => {
      const repl = start(["repl", "--url", url], { terminal: true, env: { TERM: "xterm" } });
      let seen = 0;
      const expectText = async (text) => {
        await until(() => repl.stdout.includes(text, seen));
        seen = repl.stdout.indexOf(text, seen) + text.length;
      };
      const type = async (keys, ...shown) => {
        repl.child.stdin.write(keys);
        for (const text of shown) await expectText(text);
      };
      return { repl, type };
    };
    const { repl, type } = launch();
    await type("", 'btn "Save"', "clx> ");
    await type("fill Password abc\r", "ms] > fill", "clx> ");
    await type("wf never 0\r", "ms] > wf never", "s wf never 0");
    await type("\x03", "clx> ");
    await type("cli", "cli");
    await type("\t", "ck ");
    await type("Sa", "Sa");
    await type("\t", "ve ");
    await type("\r", "ms] > click Save", "clx> ");
    await type("\x04");
    expect((await repl.ended).code).toBe(0);
    expect(log).toEqual(["save abc"]);
    expect(readFileSync(history, "utf8")).toBe("# clx history: 1\nfill Password •••\nwf never 0\nclick Save\n");
    expect(statSync(history).mode & 0o777).toBe(0o600);

    const again = launch();
    await again.type("", "clx> ");
    await again.type("\x1b[A\r", "ms] > click Save", "clx> ");
    await again.type("exit\r");
    await again.repl.ended;
    expect(log).toEqual(["save abc", "save "]);
  });
});
