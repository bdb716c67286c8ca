import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { block } from "../agent/scripted.ts";
import { clx, folder, jsonLines } from "../cli/clx.ts";
import { modelServer } from "../models/model-server.ts";
import { orders } from "./orders.ts";

const ref = (told, pattern) => new RegExp(pattern, "s").exec(told)?.[1];
const buttonOf = (told, row) => ref(told, `"${row}"\\W+(\\w+) btn`);

async function model(replies) {
  const server = await modelServer(replies);
  return { ...server, flags: ["--model", "compatible:m", "--base-url", `${server.origin}/v1`] };
}

describe("a saved task", () => {
  it("replays with no model after the rows are reordered, and is repaired after a button is renamed", async () => {
    const app = await orders();
    const options = { cwd: folder(), env: { PW: "tiger-lily-9" } };
    const path = join(options.cwd, "ship.script");
    const surface = ["--url", app.url, "--secret", "PW"];
    let button = "";
    const agent = await model([
      (told) => {
        button = buttonOf(told, "Bolt");
        const note = ref(told, '(\\w+) field "Note"');
        return block(`look all\nfill ${note} rush Password $PW Sped Fast 100ms`);
      },
      () => block(`fill Speed Fast\nclick ${button}\ndone "Shipped"`),
    ]);
    const saved = await clx(["agent", "Ship Bolt's\norder", ...surface, ...agent.flags, "--save", path], options);
    expect(saved.code, saved.stderr).toBe(0);
    const script = `# clx: 1
# Task: Ship Bolt's order
# Run with: --url ${app.url}/ --secret PW
fill field "Note" "rush" field "Password" "$PW"
fill Speed "Fast"
click btn "Ship" in row "Bolt"
expect "Shipped as parcel"
`;
    expect(readFileSync(path, "utf8")).toBe(script);
    expect(statSync(path).mode & 0o777).toBe(0o600);

    app.rows = ["Crux", "Acme", "Dune", "Bolt"];
    expect(await clx(["run", path, ...surface], options)).toMatchObject({ code: 0 });

    app.ship = "Dispatch";
    const repair = await model([(told) => block(`click ${buttonOf(told, "Bolt")}\ndone`)]);
    const repaired = await clx(["run", "ship.script", ...surface, ...repair.flags, "--save", "--json"], options);
    expect(repaired.code, repaired.stderr).toBe(0);
    expect(repaired.stderr).toContain(
      '@@ -6,1 +6,1 @@\n-click btn "Ship" in row "Bolt"\n+click btn "Dispatch" in row "Bolt"\n',
    );
    expect(jsonLines(repaired.stdout).map(({ ok, notes }) => notes?.[0] ?? ok)).toEqual([
      true,
      true,
      "it was repaired",
      true,
    ]);
    expect(readFileSync(path, "utf8")).toBe(script.replace('"Ship" in', '"Dispatch" in'));
    expect(JSON.stringify(repair.requests)).not.toContain("tiger");
    expect(app.log).toEqual(Array(3).fill("Bolt,rush,tiger-lily-9,Fast,false"));
  }, 120_000);

  it("is not written over by a failed run, and a place that cannot take it is said first", async () => {
    const app = await orders();
    const cwd = folder({ "ship.script": "click Good\n" });
    const { flags, told } = await model([block('fill Note x\nfail "No such order"')]);
    const args = ["agent", "Ship", "--url", app.url, ...flags, "--save"];
    expect(await clx([...args, "ship.script/in"], { cwd })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("not a folder"),
    });
    expect(told).toEqual([]);
    expect(await clx([...args, "ship.script"], { cwd })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("not saved"),
    });
    expect(readdirSync(cwd)).toEqual(["ship.script"]);
    expect(readFileSync(join(cwd, "ship.script"), "utf8")).toBe("click Good\n");
  });
});

describe("a repair", () => {
  async function run(files, replies, change) {
    const app = Object.assign(await orders(), change);
    const cwd = folder(files);
    const { flags, told } = await model(replies);
    const ran = await clx(["run", "a.script", "--url", app.url, ...flags, "--save"], { cwd });
    return { ...ran, log: app.log, told, read: (name) => readFileSync(join(cwd, name), "utf8") };
  }

  it("is never made of an expect or a try, and is not kept if the run then fails", async () => {
    const script = 'try { click Dismiss 100ms }\nclick Send in row "Bolt" 2s\nexpect Shipped 300ms\n';
    const { code, stderr, told, read } = await run(
      { "a.script": script },
      [block('click btn "Ship" in row "Bolt"\ndone')],
      { works: false },
    );
    expect({ code, asked: told.length, script: read("a.script") }).toEqual({ code: 1, asked: 1, script });
    expect(stderr).toMatch(
      /error: expect Shipped.*\+click btn "Ship" in row "Bolt" 2s\na.script is unchanged, since the run failed/s,
    );
  });

  it("edits one statement in a loop of an included file, asks once, and leaves the rest as it was typed", async () => {
    const part = "# Twice\r\nr 2 { fill  Note 'a b';click Send in row \"Crux\" 2s }  # why\r\n";
    const { code, stderr, log, told, read } = await run(
      { "a.script": "run lib/part\nexpect 'parcel 2'", "lib/part.script": part },
      [block('click Ship in row "Crux"\ndone')],
    );
    expect({ code, asked: told.length, shipped: log.length }, stderr).toEqual({ code: 0, asked: 1, shipped: 2 });
    expect(read("lib/part.script")).toBe(part.replace("Send", "Ship"));
  });

  it("cannot change a value, go elsewhere or only claim to be done", async () => {
    const { code, stderr, told, read } = await run({ "a.script": "fill Memo rush 100ms\n" }, [
      block("fill Note other"),
      block("navigate /elsewhere"),
      block("look\ndone"),
    ]);
    expect(told.slice(1)).toEqual(Array(2).fill(expect.stringContaining("a repair may only")));
    expect([code, read("a.script")]).toEqual([1, "fill Memo rush 100ms\n"]);
    expect(stderr).toContain("not repaired: the model did not do the whole step");
  });
});
