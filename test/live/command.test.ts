import { expect, it } from "vitest";
import { clx, start, until } from "../cli/clx.ts";
import { serve } from "../models/model-server.ts";
import { liveServer } from "./live-server.ts";

const env = { GEMINI_API_KEY: "key-1" };
const flags = (origin, model = "google:live-1") => ["--live", "--model", model, "--base-url", origin];

it("clx agent --live operates a page for a model that speaks, and sends it the screen", async () => {
  const saved = [];
  const url = await serve((request, response) => {
    if (request.method === "POST") saved.push(request.url);
    response.setHeader("content-type", "text/html").end(`<input aria-label=Name id=n>
      <button onclick="fetch('/' + n.value, { method: 'POST' }).then(() => this.after('Saved'))">Save</button>`);
  });
  const server = await liveServer({ speaksOnly: true });
  const run = start(["agent", "Save Ada", "--url", url, ...flags(`${server.origin}/v1beta`)], { env });
  const peer = await server.next();
  expect(await peer.told()).toContain('field "Name"');
  for (const text of ["On ", "it."]) peer.send({ serverContent: { outputTranscription: { text } } });
  peer.call("1", 'fill Name Ada\nclick Save\nwf "Saved"\n? screen');
  expect(await peer.told()).toMatch(/^1: > fill Name Ada\n.*\[AX CHANGED\].*Saved/s);
  expect(saved).toEqual(["/Ada"]);
  await until(() => peer.input("video").length);
  expect(peer.input("video")[0].mimeType).toMatch(/^image\/(jpeg|png)$/);
  peer.call("2", "S screen mode image fps 2 res 256");
  await until(() => peer.input("video").length > 1);
  await peer.told();
  peer.call("3", 'done "Ada is saved"');
  expect(await run.ended).toEqual({
    code: 0,
    stdout: "Ada is saved\n",
    stderr: expect.stringMatching(/^model: On it.\n.*> click Save.*done: \d+ turns/s),
  });
});

it.each([
  ["a wrong key", { GEMINI_API_KEY: "key-2" }, "google:live-1", "refused the API key"],
  ["no key", {}, "google:live-1", "set GOOGLE_GENERATIVE_AI_API_KEY"],
  ["a wrong name", env, "google:other", 'has no live model "other"'],
  ["another provider", env, "openai:gpt-5", "is not a live model"],
])("says what to do about %s", async (_what, env, model, message) => {
  const { origin } = await liveServer();
  const { code, stderr } = await clx(["agent", "Speak", "--device", "voice", ...flags(origin, model)], { env });
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
  expect(stderr).not.toContain("key-");
});

it("says so when the server does not speak the protocol", async () => {
  const origin = await serve((_request, response) => response.end());
  const { code, stderr } = await clx(["agent", "Speak", "--device", "voice", ...flags(origin)], { env });
  expect([code, stderr]).toEqual([2, expect.stringContaining("does not speak the Live protocol")]);
});
