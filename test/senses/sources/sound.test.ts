import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { speak } from "../../../src/devices/system/speech.ts";
import { machineSources } from "../../../src/entries/node/sources.ts";
import { createBus } from "../../../src/runtime/bus.ts";
import { createSenses } from "../../../src/senses/senses.ts";
import { rig } from "../../runtime/rig.ts";
import { startSite } from "../../support/web-site.ts";
import { LONG, sensing, upTo } from "./listening.ts";
import { useSoundServer } from "./sound-server.ts";

const CLX = join(import.meta.dirname, "../../../dist/clx.js");
const sound = useSoundServer();
let bus: ReturnType<typeof createBus>;

function open(env = {}, allow = ["mic", "audio"]) {
  const senses = createSenses(machineSources({ env: { ...sound.env, ...env } }));
  bus = createBus({ surface: rig([]).surface, senses, allow });
  return sensing(bus);
}

afterEach(() => bus?.close());

test("nothing is recorded without leave, or while the sensors are off", async () => {
  const refused = open({}, []);
  await expect(refused.run("S voice on")).rejects.toThrow("needs --allow mic");
  await expect(refused.run("? audio")).rejects.toThrow("needs --allow audio");
  const { run } = open();
  expect(await sound.recording()).toBe(0);
  await run("S voice mode level; S audio on");
  expect(await sound.recording()).toBe(2);
  await run("S all off");
  await expect.poll(sound.recording, LONG).toBe(0);
});

test("S audio tells a tone's level and pitch, and the microphone does not hear the speakers", async () => {
  const heard = open();
  await heard.run("S audio mode level 10; S voice mode level");
  await upTo(heard, /(silent.*){2}/s);
  const stop = sound.tone("speakers", 440);
  expect((await upTo(heard, "[audio] -9dB")).join()).not.toContain("voice");
  await heard.run("S audio mode fft");
  await upTo(heard, "[audio] -9dB 440Hz bands 0090000");
  await expect.poll(() => heard.run("? audio"), LONG).toBe("-9dB 440Hz bands 0090000");
  stop();
  await upTo(heard, "[audio] silent");
  expect(await heard.take()).toEqual([]);
});

test("S voice gives the microphone's level, and its samples to a live listener", async ({ onTestFinished }) => {
  const heard = open();
  onTestFinished(sound.tone("room", 1000));
  await heard.run("S voice mode level");
  await upTo(heard, "[voice] -9dB");
  await heard.run("S voice mode audio");
  for await (const { sound: piece } of bus.senses?.listen({ live: true }) ?? []) {
    if (!piece || Math.max(...piece.samples) < 16_000) continue;
    const one = piece.samples.findIndex((sample) => sample > 16_000);
    if (one + 16 >= piece.samples.length) continue;
    expect([piece.rate, piece.samples[one + 8] < -16_000, piece.samples[one + 16] > 16_000]).toEqual([
      16_000,
      true,
      true,
    ]);
    break;
  }
});

test("synthesised speech comes back as its words", async () => {
  const heard = open();
  await heard.run("S voice on");
  await sound.say("please open the door");
  expect(await upTo(heard, "voice")).toEqual(['[voice] "please open the door"']);
});

test("a provider that is set gets each utterance as a WAV, and its key only if it is its own", async ({
  onTestFinished,
}) => {
  const site = await startSite();
  onTestFinished(site.close);
  const got: unknown[] = [];
  site.add(async (request, response) => {
    const form = await new Response(request, { headers: request.headers }).formData();
    const wav = Buffer.from(await (form.get("file") as File).arrayBuffer());
    got.push(request.headers.authorization, form.get("model"), wav.toString("latin1", 8, 12), wav.length > 16_000);
    response.setHeader("content-type", "application/json").end('{"text":" Hello, Zoë."}');
  }, "/v1/audio/transcriptions");
  const heard = open({ CLX_STT: "compatible:whisper-1", CLX_STT_URL: `${site.origin}/v1` });
  await heard.run("S voice on");
  const asked = heard.run("? voice");
  await expect.poll(sound.recording, LONG).toBe(2);
  await sound.say("hello");
  expect(await upTo(heard, "voice")).toEqual(['[voice] "Hello, Zoë."']);
  expect(await asked).toBe("Hello, Zoë.");
  expect(got.slice(0, 4)).toEqual(["Bearer none", "whisper-1", "WAVE", true]);
});

test("our own voice is not taken for the person's", async ({ onTestFinished }) => {
  for (const [name, setting] of Object.entries({ ...sound.env, PULSE_SINK: "room" })) vi.stubEnv(name, setting);
  onTestFinished(() => void vi.unstubAllEnvs());
  // The system's sound is here the room's too, which shows that the voice did reach it.
  const heard = open({ CLX_AUDIO: "room.monitor" });
  await heard.run("S voice mode level; S audio on");
  const spoken = speak("one two three four", new AbortController().signal);
  expect((await upTo(heard, /\[audio\] -\d+dB/)).join()).not.toMatch(/\[voice\] -\d+dB/);
  await spoken;
});

test.each([
  [{ PATH: "/nowhere" }, "S audio on", "needs parec. Run: apt install pulseaudio-utils"],
  [{ PATH: "/nowhere" }, "S voice on", "needs PocketSphinx. Run: apt install pocketsphinx"],
  [{ CLX_MIC: "none" }, "? voice", /the microphone cannot be recorded \(.*No such entity\).*CLX_MIC/],
  [{ CLX_STT: "anthropic:x" }, "S voice on", "CLX_STT is not openai:NAME or compatible:NAME"],
  [{ CLX_STT: "compatible:x" }, "S voice on", "Set CLX_STT_URL"],
])("with %o, %s says what is missing", async (env, statement, message) => {
  await expect(open(env).run(statement)).rejects.toThrow(message);
});

test("clx doctor tries the devices and the engine, and a sound server that ends turns the sensor off", async () => {
  const doctor = () => sound.run(process.execPath, CLX, "doctor", "sound");
  expect(await doctor()).toMatch(/^ok +microphone.*\nok +system sound.*\nok +speech to text PocketSphinx/);
  const heard = open();
  await heard.run("S audio on");
  await sound.stop();
  await upTo(heard, "[audio] off: the system's sound cannot be recorded");
  await expect(doctor()).rejects.toMatchObject({ code: 2, stdout: expect.stringMatching(/^missing microphone/) });
});
