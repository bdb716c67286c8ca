import type { Resolved } from "../../language/commands.ts";
import { onAbort } from "../../runtime/clock.ts";
import type { Context } from "../../runtime/context.ts";
import { CommandError } from "../../runtime/errors.ts";

/** The `v` verb inside a page. It ends when the text has been spoken. */
export function speakInPage({ text }: Resolved<"v">, { signal }: Context): Promise<void> {
  if (!globalThis.speechSynthesis) throw new CommandError("unsupported", "this browser has no speech synthesis");
  const unlink = onAbort(signal, () => speechSynthesis.cancel());
  return new Promise<void>((resolve, reject) => {
    // Some voices would read markup in it as SSML.
    const utterance = new SpeechSynthesisUtterance(text.replaceAll("<", "< "));
    utterance.onend = (): void => resolve();
    utterance.onerror = ({ error }): void => {
      const fix = error === "not-allowed" ? "A person must click in the page first" : "Check that it has a voice";
      reject(new CommandError("failed", `the browser could not speak (${error}). ${fix}`));
    };
    speechSynthesis.speak(utterance);
  }).finally(unlink);
}
