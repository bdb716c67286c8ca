import { SetupError } from "./errors.ts";

/** Decodes the bytes of `name`, whole or piece by piece. Throws a `SetupError` if they are not UTF-8 text. */
export function textDecoder(name: string): (bytes?: Uint8Array | ArrayBuffer, options?: { stream: boolean }) => string {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  return (bytes, options): string => {
    try {
      const text = decoder.decode(bytes, options);
      // UTF-16 with no byte order mark is valid UTF-8, with a NUL beside each letter.
      if (!text.includes("\0")) return text;
    } catch {}
    throw new SetupError(`${name} is not UTF-8 text; save it as UTF-8`);
  };
}
