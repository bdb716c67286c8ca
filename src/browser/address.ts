import type { Address } from "../runtime/policy.ts";

const CANONICAL = /^([^:]*:)(?:\/\/(?:[^/@]*@)?([^/?#]*))?/;

/** An address that the browser has reported. It loads some that Node takes for no URL, such as http://xn--a.example. */
export function addressOf(href: string): Address {
  if (URL.canParse(href)) return new URL(href);
  const [, protocol = "", host = ""] = CANONICAL.exec(href) ?? [];
  return { href, protocol, origin: /^https?:$/.test(protocol) ? `${protocol}//${host}` : "null" };
}
