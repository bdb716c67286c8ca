import { oneLine } from "../agent/feedback.ts";
import { ModelError } from "../agent/model.ts";
import { SetupError } from "../runtime/errors.ts";

/** What the SDK's errors, the system's and a server's error events may carry. */
interface Failure {
  name?: string;
  message?: string;
  code?: string | number;
  type?: string;
  url?: string;
  statusCode?: number;
  isRetryable?: boolean;
  responseHeaders?: Record<string, string>;
  responseBody?: string;
  cause?: Failure;
  error?: Failure;
}

const UNREACHABLE = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|EHOSTUNREACH|ENETUNREACH|UND_ERR_CONNECT_TIMEOUT)$|CERT|SSL/;
/** All that Chrome, Firefox and Safari tell a page of a request that failed. */
const FROM_A_PAGE = /failed to fetch|networkerror when|load failed/i;
const BUSY =
  /overloaded|rate.?limit|too many requests|unavailable|try again|without a finish reason|\b(api|server)_error\b/i;
/** Waiting a minute does not cure these. Gemini names a spent daily quota only in its details. */
const NO_CREDIT = /insufficient_quota|credit balance|quota.{0,80}PerDay/i;
const TOO_LONG = /context.{0,12}(length|size|window)|too long|too many tokens|maximum number of tokens/i;

function causes(failure: Failure | undefined): Failure[] {
  return failure && typeof failure === "object" ? [failure, ...causes(failure.cause ?? failure.error)] : [];
}

/** Gemini gives the wait in the body. */
function retryAfter(body: string, headers: Record<string, string> = {}): number | undefined {
  const given = headers["retry-after"] ?? "";
  const waits = [
    Number.parseFloat(headers["retry-after-ms"] ?? ""),
    Number(given || Number.NaN) * 1000,
    Date.parse(given) - Date.now(),
    Number(/"retryDelay":\s*"([\d.]+)s"/.exec(body)?.[1]) * 1000,
  ];
  return waits.find((ms) => ms >= 0);
}

/** A provider's error as one line that says what to do: a `SetupError` if asking again could never help. */
export function explain(error: unknown, model: string): Error {
  if (error instanceof SetupError) return error;
  const chain = causes(error as Failure);
  const { name, url, statusCode, isRetryable, responseHeaders, responseBody = "" } = chain[0] ?? {};
  const words = chain.find((each) => each.message)?.message ?? (typeof error === "string" ? error : responseBody);
  const said = oneLine(words, 300).trim().replace(/\.$/, "") || "no reason given";
  const details = `${said} ${chain.map(({ code, type }) => `${code} ${type}`).join(" ")} ${responseBody}`;
  // A URL may hold a key in its query or before its host.
  const address = url && URL.canParse(url) ? new URL(url) : undefined;
  const server = address?.origin ?? "the model's server";
  const unreachable = chain.find(({ code }) => UNREACHABLE.test(`${code}`));
  if (name === "AI_LoadAPIKeyError") return new SetupError(said);
  if (unreachable || /bad port/.test(said))
    return new SetupError(
      `cannot reach ${server} (${unreachable?.code ?? said}). Start the server, or correct the base URL`,
    );
  if (!statusCode && FROM_A_PAGE.test(said))
    return new SetupError(
      `cannot reach ${server} from this page. Start it, let it accept this origin (CORS; Ollama: OLLAMA_ORIGINS; LM Studio: Enable CORS), and allow the page local network access`,
    );
  if (statusCode === 403 && !/key|auth|token/i.test(details))
    return new SetupError(`${server} refused the request (${said}). Check the key, and what it is allowed to use`);
  if (statusCode === 401 || statusCode === 403 || /API_KEY_INVALID/.test(details))
    return new SetupError(`${server} refused the API key (${said}). Check the key`);
  if (statusCode === 404 || statusCode === 405 || /model_not_found/.test(details))
    return new SetupError(
      /model/i.test(details)
        ? `${server} has no model ${JSON.stringify(model)} (${said}). Check the name, or install the model`
        : `nothing answers at ${server}${address?.pathname ?? ""} (${said}). Check the base URL: most end in /v1`,
    );
  if (TOO_LONG.test(said) && statusCode !== 429)
    return new ModelError(`${said}. Raise the server's context length, or lower ours (--context, contextTokens)`, {
      cause: error,
    });
  const dropped = chain.some(({ code }) => /^(ECONNRESET|UND_ERR_SOCKET)$/.test(`${code}`));
  // An error inside HTTP 200 carries the status that it would have had.
  const passing = chain.some(({ code }) => /^(429|5\d\d)$/.test(`${code}`));
  const busy = (isRetryable || dropped || passing || BUSY.test(details)) && !NO_CREDIT.test(details);
  const what = dropped
    ? "dropped the connection"
    : `${statusCode && statusCode >= 400 ? `answered ${statusCode}` : "reported an error"}: ${said}`;
  return new ModelError(`${server} ${what}`, {
    kind: busy ? "busy" : "failed",
    retryAfterMs: retryAfter(responseBody, responseHeaders),
    cause: error,
  });
}
