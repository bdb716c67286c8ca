import { show } from "../../language/strings.ts";
import { onAbort } from "../../runtime/clock.ts";
import type { Context } from "../../runtime/context.ts";
import type { Settings, Source, Watch } from "../source.ts";
import { answerBy, measure } from "./audio.ts";
import type { Dictation } from "./dictation.ts";
import { RATE, type Recorder } from "./sound.ts";

/** How long `? voice` waits for someone to begin. */
const BEGIN_MS = 5000;
const MAX_SAID_CHARS = 1000;
const NOTHING = "(nothing was said)";

/** The `voice` sensor: the microphone, as words, as sound or as a level. */
export function voiceSource(record: Recorder, dictate: Dictation): Source {
  return {
    start(settings: Settings, watch: Watch): Promise<void> {
      const { report } = watch;
      if (settings.mode === "level") return measure(record, settings, watch);
      if (settings.mode === "audio") return record((samples) => report({ sound: { samples, rate: RATE } }), watch);
      return dictate(
        {
          said: (text: string): void => void (text && report({ text: show(text, MAX_SAID_CHARS) })),
          missed: (): void => report({ text: "(speech was left out, since the engine is too slow)" }),
        },
        watch,
      );
    },
    query: (_: Settings, { world: { clock }, signal }: Context): Promise<string> =>
      answerBy<string>(signal, async (answer, span) => {
        let speaking = false;
        const began = (): void => {
          speaking = true;
        };
        await dictate({ began, said: (text) => answer(text || NOTHING) }, span);
        onAbort(
          span.signal,
          clock.at(clock.now() + BEGIN_MS, () => speaking || answer(NOTHING)),
        );
      }),
  };
}
