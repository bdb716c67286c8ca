import type { GoogleGenAI, LiveConnectParameters, LiveServerMessage, Session } from "@google/genai";
import { oneLine } from "../../agent/feedback.ts";
import { ModelError } from "../../agent/model.ts";
import { onAbort } from "../../runtime/clock.ts";
import { SetupError } from "../../runtime/errors.ts";
import { explain } from "../explain.ts";

/** The close codes with which the server turns down what it was sent. */
const REFUSALS = [1007, 1008];
/** With more than this unsent, frames and sound would only arrive late. */
const MOST_UNSENT_BYTES = 1 << 20;

export interface Endpoint {
  client: GoogleGenAI;
  model: string;
  /** For errors. It holds no key. */
  origin: string;
}

/** The server turned the set-up, or a message, down. Asking for something else may work. */
export class Refusal extends ModelError {}

function explainClose(code: number, reason: string, { origin, model }: Endpoint): Error {
  const said = oneLine(reason, 300).replace(/\.$/, "") || `code ${code}`;
  if (/API.key|unregistered caller/i.test(said)) return explain({ message: said, url: origin, statusCode: 401 }, model);
  if (/not found for API|not supported for bidi/i.test(said))
    return new SetupError(`${origin} has no live model ${JSON.stringify(model)} (${said}). Check the name`);
  if (REFUSALS.includes(code)) return new Refusal(`${origin} refused the session: ${said}`);
  return new ModelError(`${origin} closed the connection (${said})`, {
    kind: /billing/i.test(said) ? "failed" : "busy",
  });
}

function explainFault(error: Error, { origin, model }: Endpoint): Error {
  const status = Number(/^Unexpected server response: (\d+)/.exec(error.message)?.[1]);
  if (status < 429 && status !== 401 && status !== 403)
    return new SetupError(`${origin} does not speak the Live protocol (HTTP ${status}). Check the base URL`);
  return explain({ url: origin, statusCode: status || undefined, isRetryable: true, cause: error }, model);
}

/**
 * One WebSocket, from when the server has accepted its set-up. `signal` closes it. The SDK's own promise never settles
 * if the connection fails.
 */
export function connect(
  endpoint: Endpoint,
  config: LiveConnectParameters["config"],
  { onMessage, onLost }: { onMessage(message: LiveServerMessage): void; onLost(error: Error): void },
  signal: AbortSignal,
): Promise<Session> {
  return new Promise((resolve, reject) => {
    let fail: ((error: Error) => void) | undefined = reject;
    const lose = (error: Error): void => {
      if (!signal.aborted) fail?.(error);
      fail = undefined;
    };
    const callbacks: LiveConnectParameters["callbacks"] = {
      onmessage: onMessage,
      onerror: ({ error }) => lose(explainFault(error, endpoint)),
      onclose: ({ code, reason }) => lose(explainClose(code, reason, endpoint)),
    };
    onAbort(signal, () => reject(signal.reason));
    endpoint.client.live.connect({ model: endpoint.model, config, callbacks }).then((session) => {
      fail &&= onLost;
      onAbort(signal, () => session.close());
      resolve(session);
    }, reject);
  });
}

/** The SDK does not say how much it has left to send, so its socket is asked. */
export function isCongested({ conn }: Session): boolean {
  return ((conn as { ws?: { bufferedAmount: number } }).ws?.bufferedAmount ?? 0) > MOST_UNSENT_BYTES;
}
