import type { Resolved } from "../language/commands.ts";
import { show } from "../language/strings.ts";
import { CommandError, SetupError } from "./errors.ts";

export const PERMISSIONS = ["shell", "apps", "eval", "files", "keys", "clip", "mic", "audio", "danger"] as const;
export type Permission = (typeof PERMISSIONS)[number];

export interface Secret {
  value: string;
  /** The origin or app that it may be typed into. By default the start page's. */
  origin?: string;
}

/** What the host is asked before a dangerous element is operated. */
export interface ConfirmRequest {
  /** The statement. */
  source: string;
  role: string;
  name: string;
  /** The text of the row or group around the element. */
  group?: string;
  /** Aborts when the run is stopped, and the answer no longer matters. */
  signal: AbortSignal;
}

export interface PolicyOptions {
  /** What is off by default and should be on. */
  allow?: Permission[];
  /** The only origins that may be opened. `https://*.example.com` takes every subdomain. */
  origins?: string[];
  /** Values that statements use as `$NAME` and never see. */
  secrets?: Record<string, string | Secret>;
  /** Asked each time a `data-action-danger` element is to be operated. Without it, that is refused. */
  confirm?: (request: ConfirmRequest) => boolean | Promise<boolean>;
}

const NEEDS: Record<string, Permission> = { "!": "shell", launch: "apps", eval: "eval", upload: "files" };
const SENSOR_NEEDS: Record<string, Permission> = { clip: "clip", voice: "mic", audio: "audio" };

export type Address = Pick<URL, "href" | "protocol" | "origin">;

/** An origin as people write one: with or without a scheme or a path. */
export function toOrigin(text: string): string {
  const url = /^[a-z]+:\/\//i.test(text)
    ? text
    : `${/^(localhost|127\.|\[::1)/.test(text) ? "http" : "https"}://${text}`;
  if (!URL.canParse(url)) throw new SetupError(`${show(text)} is not an origin. Write one as https://example.com`);
  const origin = new URL(url).origin.replace("%2A", "*");
  if (origin.replace(/^\w+:\/\/\*\.\w/, "").includes("*"))
    throw new SetupError(`${show(text)} has a * that is not a whole subdomain. Write one as https://*.example.com`);
  return origin;
}

/** What any producer may do. */
export class Policy {
  readonly confirm: PolicyOptions["confirm"];
  readonly origins: string[] | undefined;
  readonly #allowed: Set<Permission>;
  readonly #hasSecrets: boolean;

  constructor({ allow = [], origins, secrets = {}, confirm }: PolicyOptions) {
    const unknown = allow.find((name) => !PERMISSIONS.includes(name));
    if (unknown) throw new SetupError(`${show(unknown)} cannot be allowed. Choose from: ${PERMISSIONS.join(", ")}`);
    this.#allowed = new Set(allow);
    this.#hasSecrets = Object.keys(secrets).length > 0;
    this.origins = origins?.map(toOrigin);
    this.confirm = confirm;
  }

  allows(permission: Permission): boolean {
    return this.#allowed.has(permission);
  }

  /** Why a verb is refused, if it is. */
  refusal(verb: string): string | undefined {
    const need = Object.hasOwn(NEEDS, verb) ? NEEDS[verb] : undefined;
    if (verb === "eval" && this.#hasSecrets) return "eval is refused while secrets are set, since it could read them";
    return need && this.#lack(verb, need);
  }

  /** Throws if the command needs a permission that was not given. */
  check(command: Resolved): void {
    let refusal = this.refusal(command.type);
    if (command.type === "?" || (command.type === "S" && command.state !== "off")) {
      const typed = command.sensor === "key" && (command.mode === "raw" || command.mode === "cooked");
      const need = typed ? "keys" : SENSOR_NEEDS[command.sensor];
      refusal = need && this.#lack(`${command.type} ${command.sensor}`, need);
    }
    if (refusal) throw new CommandError("refused", refusal);
  }

  /** Why a browser may not open a URL, if it may not. The start page is open to it whatever its scheme. */
  urlRefusal(url: Address, start?: Address): string | undefined {
    if (url.href === "about:blank") return undefined;
    if (url.protocol === "file:")
      return url.href.split(/[?#]/)[0] === start?.href.split(/[?#]/)[0]
        ? undefined
        : this.#lack("a file: page", "files");
    if (!/^https?:$/.test(url.protocol)) return `only http and https pages can be opened, not ${url.protocol}`;
    const fits = (origin: string): boolean => {
      const [scheme, domain] = origin.split("*");
      return domain ? url.origin.startsWith(scheme as string) && url.origin.endsWith(domain) : url.origin === origin;
    };
    return !this.origins || this.origins.some(fits) ? undefined : `${url.origin} is outside the allowed origins`;
  }

  #lack(what: string, need: Permission): string | undefined {
    return this.allows(need) ? undefined : `${what} is not allowed here; it needs --allow ${need}`;
  }
}
