import { onAbort } from "../runtime/clock.ts";
import { CommandError, messageOf, SetupError } from "../runtime/errors.ts";
import type { Dictation } from "../senses/sources/dictation.ts";
import { deafWhile, RATE, type Recorder } from "../senses/sources/sound.ts";

const BLOCK = 1024;

/** The Web Speech API, as far as it is used. */
interface Recognition extends EventTarget {
  start(): void;
  abort(): void;
}
interface RecognitionClass {
  new (): Recognition;
  available?(options: object): Promise<string>;
}

function recorderOf(what: string, ask: () => Promise<MediaStream>): Recorder {
  return async (hear, { signal, fail }) => {
    const stream = await Promise.resolve()
      .then(ask)
      .catch((error) => {
        throw new CommandError("failed", `${what} cannot be recorded (${messageOf(error)}); the person must allow it`);
      });
    const context = new AudioContext({ sampleRate: RATE });
    onAbort(signal, () => {
      for (const track of stream.getTracks()) track.stop();
      void context.close();
    });
    const [track] = stream.getAudioTracks();
    if (!track) throw new CommandError("failed", `${what} was not shared; the person must tick it too`);
    track.onended = (): void => fail(new Error(`${what} is no longer shared`));
    // A worklet would need a script of its own, which the app's content security policy may forbid.
    const tap = context.createScriptProcessor(BLOCK, 1, 1);
    context.createMediaStreamSource(stream).connect(tap).connect(context.destination);
    await new Promise((resolve) => {
      onAbort(signal, () => resolve(undefined));
      tap.onaudioprocess = ({ inputBuffer }): void =>
        resolve(hear(Int16Array.from(inputBuffer.getChannelData(0), (one) => Math.max(-1, Math.min(1, one)) * 32_767)));
    });
  };
}

export const microphone: Recorder = deafWhile(
  () => !!globalThis.speechSynthesis?.speaking,
  recorderOf("the microphone", () => navigator.mediaDevices.getUserMedia({ audio: true })),
);

/** A tab's sound is given only with its picture, and by default filtered as a voice would be. */
export const tabSound: Recorder = recorderOf("the tab's sound", () => {
  const audio = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };
  const options = { audio, video: { frameRate: 1 }, preferCurrentTab: true };
  return navigator.mediaDevices.getDisplayMedia(options);
});

/** The browser's own speech engine, and only where that runs on the device: otherwise it sends the sound away. */
export const onDeviceDictation: Dictation = async ({ began, said }, { signal, fail }) => {
  const { SpeechRecognition: Engine } = globalThis as { SpeechRecognition?: RecognitionClass };
  const lang = document.documentElement.lang || navigator.language;
  if (!Engine || (await Engine.available?.({ langs: [lang], processLocally: true })) !== "available")
    throw new SetupError(`This browser has no speech engine on the device for ${lang}. Give pageSenses a transcribe`);
  const engine = Object.assign(new Engine(), { lang, continuous: true, processLocally: true });
  const on = <Fields>(type: string, listener: (event: Fields) => void): void =>
    engine.addEventListener(type, listener as EventListener, { signal });
  on("speechstart", () => began?.());
  on<{ results: SpeechRecognitionResultList; resultIndex: number }>("result", ({ results, resultIndex }) => {
    for (const result of [...results].slice(resultIndex)) said(result[0]?.transcript.trim() ?? "");
  });
  on<{ error: string }>("error", ({ error }) => error === "no-speech" || fail(new Error(`speech failed: ${error}`)));
  // It ends by itself after a silence.
  on("end", () => engine.start());
  engine.start();
  onAbort(signal, () => engine.abort());
};
