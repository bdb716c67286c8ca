import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { describe, expect, it } from "vitest";
import { clx, folder, jsonLines } from "./clx.ts";

/** With this, anything that tries to start a browser says so. */
const env = { CLX_BROWSER: "/no/such/browser" };
const FILES = {
  "good.script": "# speed: 2\nclick save\nrun part\n",
  "part.script": "k ret",
  "bad.script": "click save\n  clik save\nrun worse",
  "worse.script": "j nowhere",
  "wide.script": Buffer.from('k "hello"', "utf16le"),
  "latin.script": Buffer.from('k "Maß"', "latin1"),
  "broken.json": "{type:",
};
const run = (args, input = "") => clx(args, { cwd: folder(FILES), env, input });
const PAGE = ["--url", "about:blank"];

describe("clx check", () => {
  it("passes good scripts, from a file or stdin", async () => {
    expect(await run(["check", "good.script"])).toEqual({
      code: 0,
      stdout: "good.script: ok, 2 statements\n",
      stderr: "",
    });
    expect(await run(["check", "-"], "k a")).toMatchObject({ code: 0, stdout: "-: ok, 1 statement\n" });
  });

  it("gives every fault of every file and its includes, as text and JSON", async () => {
    const { code, stdout, stderr } = await run(["check", "bad.script", "gone.script", "good.script", "--json"]);
    expect(code).toBe(2);
    expect(stderr).toMatch(
      /^bad.script:2:3: unknown verb "clik"\. Did you mean.*\nworse.script:1:1: .*\nerror: cannot read gone.script.*\n$/,
    );
    expect(jsonLines(stdout)).toMatchObject([
      { file: "bad.script", ok: false, errors: [{ line: 2, column: 3 }, { file: "worse.script" }] },
      { file: "gone.script", ok: false },
      { ok: true, options: { speed: 2 }, commands: [{ type: "click", target: "save" }, { type: "run" }] },
    ]);
  });
});

describe("clx prompt", () => {
  it.each([
    [[], /^navigate /m, /^(launch|eval|!) /m],
    [["--desktop", "--allow", "apps"], /^launch /m, /^navigate /m],
  ])("%j prints a prompt of at most 1,000 tokens, with no browser", async (flags, has, lacks) => {
    const { code, stdout } = await run(["prompt", ...flags]);
    expect(code).toBe(0);
    expect(stdout).toMatch(has);
    expect(stdout).not.toMatch(lacks);
    expect(countTokens(stdout)).toBeLessThanOrEqual(1000);
  });

  it("prints the grammar", async () => {
    expect((await run(["prompt", "--grammar"])).stdout).toMatch(/^root ::= /);
  });
});

describe("usage", () => {
  it.each([
    [["--help"], /run .*agent .*check .*prompt .*Exit codes/s],
    [["help", "run"], /--keep-going.*--url.*--allow.*Examples/s],
    [["agent", "--help"], /--model.*ollama/s],
    [["--version"], /^\d+\.\d+\.\d+/],
  ])("%j helps", async (args, text) => {
    expect(await run(args)).toMatchObject({ code: 0, stdout: expect.stringMatching(text) });
  });

  it("checks every script before it opens a browser", async () => {
    const { code, stderr } = await run(["run", "good.script", "bad.script", ...PAGE]);
    expect(code).toBe(2);
    expect(stderr).toMatch(/^bad.script:2:3: .*\nworse.script:1:1: .*\n$/);
  });

  it.each([
    [["frobnicate"], /unknown command/],
    [["run", "good.script", "--colour"], /unknown option/],
    [["run", "good.script"], /--url/],
    [["run", "good.script", ...PAGE], /\/no\/such\/browser/],
    [["run", "good.script", "-e", "k a"], /only one/],
    [["run", "gone.script", ...PAGE], /no such file/],
    [["run", ".", ...PAGE], /it is a folder/],
    [["run", "wide.script", ...PAGE], /save it as UTF-8/],
    [["run", "latin.script", ...PAGE], /save it as UTF-8/],
    [["run", "good.script", ...PAGE, "--viewport", "big"], /WIDTHxHEIGHT/],
    [["run", "good.script", ...PAGE, "--var", "name"], /NAME=VALUE/],
    [["run", "good.script", ...PAGE, "--allow", "all"], /Choose from: shell/],
    [["run", "good.script", ...PAGE, "--secret", "NOT_SET_ANYWHERE"], /is not set/],
    [["run", "good.script", ...PAGE, "--secret", "PW=hunter2"], /^(?!.*hunter2).*never the value/],
    [["run", "good.script", ...PAGE, "--out", "good.script"], /not a folder/],
    [["agent", "Go", ...PAGE], /--model/],
    [["agent", " ", ...PAGE, "--model", "openai:m"], /task is empty/],
    [["agent", "Go", ...PAGE, "--model", "openai:m"], /set OPENAI_API_KEY/],
    [["agent", "Go", ...PAGE, "--model", "openai:m", "--max-turns", "0"], /1 or more/],
    [["agent", "Go", ...PAGE, "--model", "openai:m", "--schema", "broken.json"], /broken.json is not JSON/],
  ])("%j exits 2 with one line", async (args, line) => {
    const { code, stdout, stderr } = await run(args);
    expect({ code, stdout }).toEqual({ code: 2, stdout: "" });
    expect(stderr).toMatch(/^error: .*\n$/);
    expect(stderr).toMatch(line);
  });
});
