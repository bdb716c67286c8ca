import { describe, expect, it } from "vitest";
import { block } from "../agent/scripted.ts";
import { MARK, modelServer, serve, WIRES } from "../models/model-server.ts";
import { clx, folder, jsonLines, start, until } from "./clx.ts";
import { site } from "./site.ts";
import { warehouse } from "./swagger.ts";

describe.each(Object.entries(WIRES))("over the %s wire", (wire, { path, key }) => {
  it("drives Swagger UI, acting before each reply has been sent whole", async () => {
    const { state, handler } = warehouse();
    const ref = (told, line) => new RegExp(`(\\w+) ${line}`).exec(told)?.[1];
    // The rest of a reply is not sent until the app's server has seen its first part take effect.
    const { origin, told } = await modelServer([
      (screen) => ({
        content: block(`click ${ref(screen, 'btn "GET /api/stock')}\n${MARK}click btn "Try it out"`),
        atMark: () => until(() => state.clicks),
      }),
      (screen) => ({
        content: block(
          `fill field sku AX-7\nfill ${ref(screen, "combobox")} Oslo\nclick Execute\n${MARK}wf "Response body"\nlook "inStock"`,
        ),
        atMark: () => until(() => state.log.length),
      }),
      (screen) => block(`done "Oslo has ${/inStock\W+(\d+)/.exec(screen)?.[1]}"`),
    ]);
    const flags = ["--url", await serve(handler), "--model", `${wire}:some-model`, "--base-url", origin + path];
    const { code, stdout, stderr } = await clx(["agent", "How many AX-7 are in Oslo?", ...flags], {
      env: { [key]: "k" },
    });
    expect(state.log, stderr).toEqual(["GET /api/stock/AX-7?site=Oslo"]);
    expect({ code, stdout }).toEqual({ code: 0, stdout: `Oslo has ${state.stock}\n` });
    expect(told).toHaveLength(3);
    expect(stderr).toMatch(/ms\] > click Execute\n.*done: 3 turns, (about )?\d+ tokens in, \d+ out, [\d.]+ s\n$/s);
  });
});

async function rig(replies, ...flags) {
  const [app, model] = await Promise.all([site(), modelServer(replies)]);
  const args = [
    "agent",
    "Save it",
    "--url",
    app.url,
    "--model",
    "compatible:m",
    "--base-url",
    `${model.origin}/v1`,
    ...flags,
  ];
  return { ...app, ...model, args };
}

describe("clx agent", () => {
  it("sends the prompt that clx prompt prints, and prints an answer that fits the schema", async () => {
    const policy = ["--allow", "eval,files", "--out", "."];
    const { args, requests } = await rig(
      [block("done many"), block(`done '{"n": 3}'`)],
      "--schema",
      "s.json",
      ...policy,
    );
    const cwd = folder({ "s.json": '\ufeff{"type":"object","required":["n"]}' });
    expect(await clx(args, { cwd })).toMatchObject({ code: 0, stdout: '{"n":3}\n' });
    expect(`${requests[0].body.messages[0].content}\n`).toBe((await clx(["prompt", ...policy])).stdout);
  });

  it("lets the last click's request finish, in raw mode with --json", async () => {
    const { args, log } = await rig(['fill Name Ada\nclick Save\ndone "ok"'], "--raw", "--json");
    const { code, stdout } = await clx(args);
    expect({ code, log }).toEqual({ code: 0, log: ["save Ada"] });
    expect(jsonLines(stdout)).toMatchObject([
      { ok: true },
      { ok: true },
      { ok: true },
      { status: "done", answer: "ok", usage: { turns: 1 } },
    ]);
  });

  it.each([
    ['fail "No such user"', "failed", "No such user\n"],
    ['ask "Which one?"', "needs_input", "Which one?\n"],
    ["read title", "out_of_turns", ""],
  ])("exits 1 after %s", async (statement, status, stdout) => {
    const { args } = await rig([block(statement)], "--max-turns", "1");
    expect(await clx(args)).toMatchObject({ code: 1, stdout, stderr: expect.stringContaining(`${status}: 1 turn,`) });
  });

  it("has the person at a terminal answer ask, and goes on", async () => {
    const { args, log } = await rig([
      block('ask "Whose name?"'),
      (told) => block(`fill Name ${/answers: (\w+)/.exec(told)[1]}\nclick Save\ndone`),
    ]);
    const run = start(args, { terminal: true });
    await until(() => /Whose name\?\s+> /.test(run.stdout));
    run.child.stdin.write("Grace\n");
    expect((await run.ended).code).toBe(0);
    expect(log).toEqual(["save Grace"]);
  });

  it("stops on SIGINT while the model is writing, and lets go of its keys", async () => {
    const { args, log } = await rig([
      { content: block(`k d:x\nclick Save${MARK}`), atMark: () => new Promise(() => {}) },
    ]);
    const run = start(args);
    await until(() => log.length);
    run.child.kill("SIGINT");
    expect((await run.ended).code).toBe(130);
    expect(log).toEqual(["keydown", "keyup"]);
  });

  it("says in one line that the model is unknown", async () => {
    const { args } = await rig([{ status: 404, error: { message: 'model "m" not found, try pulling it first' } }]);
    expect(await clx(args)).toMatchObject({
      code: 2,
      stdout: "",
      stderr: expect.stringMatching(/^error: .* has no model "m".*\n$/),
    });
  });
});
