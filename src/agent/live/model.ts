import type { Clock } from "../../runtime/clock.ts";
import type { Sound } from "../../runtime/senses.ts";
import type { Picture } from "../../runtime/surface.ts";
import type { Tokens } from "../model.ts";

/** What comes of a conversation aloud. None of it ever runs. */
export type SpeechEvent =
  /** A piece of the transcript of the model's speech, or of the person's. */
  | { type: "said"; text: string }
  | { type: "heard"; text: string }
  /** The model's voice, for a host to play. */
  | { type: "sound"; sound: Sound }
  /** The model was cut short, as when the person speaks. Its sound that is not yet played should be dropped. */
  | { type: "interrupted" };

export type LivePart =
  | SpeechEvent
  /** A piece of a written reply, whose every line is a statement. */
  | { type: "text"; text: string }
  | { type: "reasoning"; text: string }
  /** Statements from a model that can only speak. It waits for the answer. */
  | { type: "call"; id: string; script: string }
  | { type: "cancel"; ids: string[] }
  /** The reply is over. `cut` says why, if it did not end cleanly. */
  | { type: "end"; cut?: string }
  /** The connection has gone, and open calls with it. Nothing can be sent until `back`. */
  | { type: "away" }
  /** Unless it `remembers`, the model may have lost any part of the session. */
  | { type: "back"; remembers: boolean }
  | { type: "retry"; inMs: number; reason: string }
  | ({ type: "usage" } & Tokens)
  /** The session is over for good. */
  | { type: "failed"; error: unknown };

export interface LiveRequest {
  /** The system prompt for a model that writes, and for one that can only speak and call the function `run`. */
  system: { writing: string; speaking: string };
  onPart(part: LivePart): void;
  /** Closes the session. */
  signal: AbortSignal;
  clock: Clock;
}

/** The way to a live model. */
export interface LiveLink {
  /** The model replies to it, and breaks off any reply that it is giving. */
  tell(text: string): void;
  answer(id: string, text: string): void;
  /** False if it was not sent, because the connection is down or slow. */
  show(picture: Picture): boolean;
  /** The microphone, or with nothing, that it has been turned off. Dropped where a picture would be. */
  hear(sound?: Sound): void;
}

/** Opens a session. It rejects if the model cannot be reached. */
export type LiveModel = (request: LiveRequest) => Promise<LiveLink>;
