import { deepStrictEqual, ok } from "node:assert";
import { extractActionBlocks, ReplyReader, readingOf } from "../../src/language/reply-reader.ts";

const MARKS = "~".repeat(500);
const FIRST = "```action\nin reasoning\0\n```\n";

function read(chunks: string[], startsInReasoning = false) {
  const seen = { prose: "", blocks: [] };
  const reader = new ReplyReader(
    ({ kind, text }) => {
      if (kind === "open") seen.blocks.push("");
      else if (kind === "action") seen.blocks[seen.blocks.length - 1] += text;
      else if (kind === "prose") seen.prose += text;
    },
    { startsInReasoning },
  );
  for (const chunk of chunks) reader.push(chunk);
  reader.end();
  return seen;
}

/** A split changes nothing, a whole reply is read as it says, and no text gets out of reasoning or a longer fence. */
export function fuzz(text: string): void {
  for (const held of [false, true]) deepStrictEqual(read(text.split(""), held), read([text], held));
  const reading = readingOf(text);
  const sure = read([text], reading?.startsInReasoning).blocks.map((block) => block.trim());
  if (reading) deepStrictEqual(sure, extractActionBlocks(text));
  if (!text.includes("</think>")) deepStrictEqual(read([`<think>${text}</think>`]).blocks, []);
  if (!text.includes("~".repeat(100))) deepStrictEqual(read([`${MARKS}\n${text}\n${MARKS}`]).blocks, []);
  if (!text.includes("\0"))
    ok(
      !read([`${FIRST}${text}</think>`], true)
        .blocks.join()
        .includes("\0"),
    );
}
