import { type Parsed, Parser } from "../../src/language/parser.ts";
import { type ReplyOptions, ReplyReader } from "../../src/language/reply-reader.ts";

export function readRaw(chunks: string[]): Parsed[] {
  const parsed: Parsed[] = [];
  const parser = new Parser((item) => parsed.push(item));
  for (const chunk of chunks) parser.push(chunk);
  parser.end();
  return parsed;
}

export function readReply(chunks: string[], options?: ReplyOptions) {
  const blocks: string[][] = [];
  let prose = "";
  const reader = new ReplyReader((piece) => {
    if (piece.kind === "open") blocks.push([]);
    else if (piece.kind === "action") blocks.at(-1)?.push(piece.text);
    else if (piece.kind === "prose") prose += piece.text;
  }, options);
  for (const chunk of chunks) reader.push(chunk);
  reader.end();
  const parsed = blocks.flatMap(readRaw);
  return { prose, parsed, sources: parsed.flatMap((item) => ("source" in item ? [item.source] : [])) };
}
