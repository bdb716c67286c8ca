import { type McpPeer, startMcp } from "../support/mcp-peer.ts";
import { startAgentBrowser, startPlaywrightMcp } from "../support/web-peers.ts";
import { handles } from "../web/drivers.ts";
import { FIELDS } from "../web/form-page.ts";
import { CLX, clx } from "./shell.ts";

/** What a model would write for one call, and what it would read. */
export interface Exchange {
  written: string;
  read: string;
}

/** One way to operate a copy of the form. */
export interface Client {
  name: string;
  click(): Promise<Exchange>;
  fill(values: string[]): Promise<Exchange>;
  /** For a tool whose actions do not say what they changed: the call that shows it. */
  look?(): Promise<Exchange>;
}

export interface Started {
  clients: Client[];
  /** An MCP server's tool definitions. */
  schema?(): Promise<string>;
  close(): Promise<unknown>;
}

export type Start = (url: string) => Promise<Started>;

const CLX_LINE = (name: string): string => `^(\\w+) (?:field|btn) "${name}"`;
const ARIA_LINE = (name: string): string => `(?:textbox|button) "${name}" \\[ref=(\\w+)`;

async function call(peer: McpPeer, tool: string, input: object = {}): Promise<Exchange> {
  return { written: `${tool} ${JSON.stringify(input)}`, read: await peer.call(tool, input) };
}

async function command(
  program: string,
  run: (...args: string[]) => Promise<string>,
  args: string[],
): Promise<Exchange> {
  const words = args.map((arg) => (arg.includes(" ") ? `'${arg}'` : arg));
  return { written: [program, ...words].join(" "), read: await run(...args) };
}

/** Every tool's values are quoted only where they must be. */
function quoted(value: string = ""): string {
  return value.includes(" ") ? `"${value}"` : value;
}

function statements(listing: string): { click: string; fill(values: string[]): string } {
  const { fields, save } = handles(listing, CLX_LINE);
  return {
    click: `click ${save}`,
    fill: (values) => `fill ${fields.map((field, index) => `${field} ${quoted(values[index])}`).join(" ")}`,
  };
}

export const clxMcp: Start = async (url) => {
  const peer = await startMcp(process.execPath, [CLX, "mcp", "--url", url]);
  const { click, fill } = statements(await peer.call("run", { script: "look" }));
  const client: Client = {
    name: "clx mcp",
    click: () => call(peer, "run", { script: click }),
    fill: (values) => call(peer, "run", { script: fill(values) }),
  };
  return { clients: [client], ...peer };
};

export const playwrightMcp: Start = async (url) => {
  const peer = await startPlaywrightMcp(url);
  const look = (): Promise<Exchange> => call(peer, "browser_snapshot");
  const { fields, save } = handles((await look()).read, ARIA_LINE);
  const ownTools: Client = {
    name: "Playwright MCP, tuned",
    look,
    click: () => call(peer, "browser_click", { target: save }),
    fill: (values) =>
      call(peer, "browser_fill_form", {
        fields: fields.map((target, index) => ({ name: FIELDS[index], type: "textbox", target, value: values[index] })),
      }),
  };
  const code = (body: string): Promise<Exchange> =>
    call(peer, "browser_run_code_unsafe", { code: `async page => { ${body} }` });
  const asCode: Client = {
    name: "Playwright MCP, tuned, as code",
    look,
    click: () => code("await page.click('#save')"),
    fill: (values) => code(`for (const [i, v] of ['${values.join("','")}'].entries()) await page.fill('#f' + i, v)`),
  };
  return { clients: [ownTools, asCode], ...peer };
};

let sessions = 0;

export const clxSession: Start = async (url) => {
  // The first is the default one, as a user's would be.
  const named = sessions++ ? ["--session", `s${sessions}`] : [];
  const { click, fill } = statements(await clx("open", "--url", url, "--idle", "2m", ...named));
  const client = (name: string, flags: string): Client => ({
    name,
    click: () => command("clx", clx, ["run", ...named, flags, click]),
    fill: (values) => command("clx", clx, ["run", ...named, flags, fill(values)]),
  });
  const look = (): Promise<Exchange> => command("clx", clx, ["run", ...named, "-qe", "look"]);
  return {
    clients: [{ ...client("clx run -q", "-qe"), look }, client("clx run -qc", "-qce")],
    close: () => clx("close", ...named),
  };
};

export const agentBrowser: Start = async (url) => {
  const peer = await startAgentBrowser(url);
  const run = (...args: string[]): Promise<Exchange> => command("agent-browser", peer.run, args);
  const { fields, save } = handles(await peer.run("snapshot", "-i"), ARIA_LINE);
  const client: Client = {
    name: "agent-browser",
    look: () => run("snapshot", "-i"),
    click: () => run("click", `@${save}`),
    fill: (values) => run("batch", ...fields.map((field, index) => `fill @${field} ${quoted(values[index])}`)),
  };
  const schema = async (): Promise<string> => {
    const server = await peer.mcp();
    return server.schema().finally(server.close);
  };
  return { clients: [client], schema, close: peer.close };
};
