import type { Lexer, MarkedToken, Token, Tokens } from "marked";
import { createElement, Fragment, type ReactElement, type ReactNode, useSyncExternalStore } from "react";

const TAGS: Record<string, string> = {
  paragraph: "p",
  blockquote: "blockquote",
  strong: "strong",
  em: "em",
  del: "del",
  list_item: "li",
};
const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', "#39": "'", nbsp: "\u00a0" };

/** Children are given one by one, as they have no keys: their place is their identity. */
function element(tag: string | typeof Fragment, props: object | null, children: ReactNode[]): ReactElement {
  return createElement(tag as string, props, ...children);
}

function all(tokens: Token[]): ReactNode[] {
  return tokens.map((token) => render(token as MarkedToken));
}

function link(href: string, children: ReactNode[]): ReactElement {
  if (!/^(https?:|mailto:)/i.test(href)) return element(Fragment, null, children);
  return element("a", { href, title: href, target: "_blank", rel: "noopener noreferrer" }, children);
}

function table({ header, rows }: Tokens.Table): ReactElement {
  const row = (cells: Tokens.TableCell[], tag: string): ReactElement =>
    element(
      "tr",
      null,
      cells.map((cell) => element(tag, { align: cell.align }, all(cell.tokens))),
    );
  const body = element(
    "tbody",
    null,
    rows.map((cells) => row(cells, "td")),
  );
  return element("table", null, [element("thead", null, [row(header, "th")]), body]);
}

function render(token: MarkedToken): ReactNode {
  switch (token.type) {
    case "space":
    case "def":
      return null;
    case "text":
      if (token.tokens) return element(Fragment, null, all(token.tokens));
      return token.text.replace(/&(amp|lt|gt|quot|#39|nbsp);/g, (_all, name: string) => ENTITIES[name] as string);
    case "escape":
      return token.text;
    case "codespan":
      return <code>{token.text}</code>;
    case "code":
      return <pre>{token.text}</pre>;
    case "br":
    case "hr":
      return element(token.type, null, []);
    // A reply must not join the page's own outline.
    case "heading":
      return element("p", { className: "clx-heading" }, all(token.tokens));
    case "list":
      return element(token.ordered ? "ol" : "ul", { start: token.start || undefined }, all(token.items));
    case "checkbox":
      return token.checked ? "☑ " : "☐ ";
    case "table":
      return table(token);
    case "link":
      return link(token.href, all(token.tokens));
    // Loading an image would send its URL, and whatever the model put in it, to another site.
    case "image":
      return `[image${token.text && `: ${token.text}`}]`;
    default: {
      const tag = TAGS[token.type];
      return tag && "tokens" in token ? element(tag, null, all(token.tokens)) : token.raw;
    }
  }
}

let loaded: typeof Lexer | undefined;

function loadLexer(wake: () => void): () => void {
  import("marked").then(
    ({ Lexer }) => {
      loaded = Lexer;
      wake();
    },
    // Replies stay plain text, and the next message tries again.
    () => {},
  );
  return (): void => {};
}

/** The lexer is a quarter of the kit's size, so an app loads it with the first message and not with the page. */
export function useLexer(): typeof Lexer | undefined {
  return useSyncExternalStore(
    loadLexer,
    () => loaded,
    () => undefined,
  );
}

/** A model's Markdown as React elements. Its HTML stays text, and it loads nothing. */
export function Markdown({ text }: { text: string }): ReactElement {
  const lexer = useLexer();
  let content: ReactNode[] = [text];
  try {
    if (lexer) content = all(lexer.lex(text, { gfm: true, breaks: true }));
  } catch {
    // Nested too deeply to read. An error here would unmount the app.
  }
  return element("div", { className: "clx-markdown" }, content);
}
