/** A small reader of llama.cpp's GBNF, which shares nothing with the code that writes the grammar. */
type Node =
  | { kind: "text"; text: string }
  | { kind: "class"; has: (char: string) => boolean }
  | { kind: "rule"; name: string }
  | { kind: "choice"; options: Node[][] }
  | { kind: "repeat"; node: Node; min: number; max: number };

export type Grammar = Map<string, Node>;

const TOKEN = /\s*("(?:[^"\\]|\\.)*"|\[(?:[^\]\\]|\\.)*\]|\{\d+(?:,\d*)?\}|[a-zA-Z0-9-]+|[()|?*+])/y;
const ALPHABET = [...Array.from({ length: 95 }, (_, index) => String.fromCharCode(32 + index)), ..."\t\vé你“”"];

function unescaped(text: string): string {
  return text.replace(/\\(u[\da-f]{4}|.)/g, (_all, char) => {
    if (char.length > 1) return String.fromCharCode(Number.parseInt(char.slice(1), 16));
    const known = { n: "\n", r: "\r", t: "\t", "\\": "\\", '"': '"', "[": "[", "]": "]" }[char as string];
    if (!known) throw new Error(`GBNF has no escape \\${char}`);
    return known;
  });
}

function characterClass(body: string): Node {
  const not = body.startsWith("^");
  const ranges = [...unescaped(body.slice(not ? 1 : 0)).matchAll(/(.)(?:-(.))?/gs)];
  return { kind: "class", has: (char) => not !== ranges.some(([, from, to = from]) => char >= from && char <= to) };
}

function readRule(body: string): Node {
  const tokens: string[] = [];
  for (TOKEN.lastIndex = 0; TOKEN.lastIndex < body.length; ) {
    const found = TOKEN.exec(body);
    if (!found) throw new Error(`Not GBNF: ${body}`);
    tokens.push(found[1]);
  }
  const choice = (closer?: string): Node => {
    const options: Node[][] = [[]];
    for (let token = tokens.shift(); token !== closer; token = tokens.shift()) {
      if (token === undefined || token === ")") throw new Error(`Unbalanced: ${body}`);
      const sequence = options.at(-1) as Node[];
      const bounds = { "?": "0,1", "*": "0,", "+": "1," }[token] ?? /^\{(.*)\}$/.exec(token)?.[1];
      if (token === "|") options.push([]);
      else if (token === "(") sequence.push(choice(")"));
      else if (bounds) {
        const [min, max = min] = bounds.split(",");
        sequence.push({ kind: "repeat", node: sequence.pop() as Node, min: +min, max: max ? +max : Infinity });
      } else if (token[0] === '"') sequence.push({ kind: "text", text: unescaped(token.slice(1, -1)) });
      else sequence.push(token[0] === "[" ? characterClass(token.slice(1, -1)) : { kind: "rule", name: token });
    }
    return { kind: "choice", options };
  };
  return choice();
}

export function readGrammar(text: string): Grammar {
  return new Map(
    text
      .trimEnd()
      .split("\n")
      .map((line) => {
        const [, name, body] = /^([a-zA-Z0-9-]+) ::= (.+)$/.exec(line) ?? [];
        if (!name) throw new Error(`Not a rule: ${line}`);
        return [name, readRule(body)];
      }),
  );
}

function ruleOf(grammar: Grammar, name: string): Node {
  const node = grammar.get(name);
  if (!node) throw new Error(`No rule ${name}`);
  return node;
}

/** A random sentence of a rule. Deep in, repeats are as short as they may be and blocks are avoided. */
export function generate(grammar: Grammar, rule: string, random: () => number): string {
  const pick = <T>(items: T[]): T => items[Math.floor(random() * items.length)];
  const opensBlock = (option: Node[]) => option.some((node) => node.kind === "rule" && /block|loop/.test(node.name));
  const write = (node: Node, blocks: number): string => {
    switch (node.kind) {
      case "text":
        return node.text;
      case "class":
        return pick(ALPHABET.filter(node.has));
      case "rule":
        return write(ruleOf(grammar, node.name), blocks + Number(node.name === "block"));
      case "choice": {
        const flat = node.options.filter((option) => !opensBlock(option));
        return pick(blocks > 1 && flat.length ? flat : node.options)
          .map((inner) => write(inner, blocks))
          .join("");
      }
      case "repeat": {
        let count = node.min;
        while (count < node.max && random() < (node.node.kind === "class" ? 0.8 : 0.4)) count++;
        return Array.from({ length: count }, () => write(node.node, blocks)).join("");
      }
    }
  };
  return write({ kind: "rule", name: rule }, 0);
}

export function accepts(grammar: Grammar, text: string): boolean {
  const ends = (node: Node, starts: number[]): number[] => {
    if (!starts.length) return [];
    switch (node.kind) {
      case "text":
        return starts.filter((at) => text.startsWith(node.text, at)).map((at) => at + node.text.length);
      case "class":
        return starts.filter((at) => at < text.length && node.has(text[at])).map((at) => at + 1);
      case "rule":
        return ends(ruleOf(grammar, node.name), starts);
      case "choice":
        return [...new Set(node.options.flatMap((option) => option.reduce((at, inner) => ends(inner, at), starts)))];
      case "repeat": {
        const found = new Set<number>();
        for (let count = 0, at = starts; at.length && count <= node.max; count++, at = ends(node.node, at))
          if (count >= node.min) for (const end of at) found.add(end);
        return [...found];
      }
    }
  };
  return ends(ruleOf(grammar, "root"), [0]).includes(text.length);
}
