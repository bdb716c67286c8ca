import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";
import type { Site } from "../support/web-site.ts";

const APPS = join(import.meta.dirname, "apps");
const TODOMVC = join(import.meta.dirname, "node_modules/todomvc/examples/backbone");
/** Whatever a library would fetch from elsewhere is refused by the browser itself. */
const LOOPBACK_ONLY = `<meta http-equiv="content-security-policy" content="default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob: ws://127.0.0.1:*">`;

function addFile(site: Site, path: string, content: Uint8Array) {
  const type = path.endsWith(".css") ? "text/css" : "text/javascript";
  const headers = { "content-type": `${type}; charset=utf-8`, "cache-control": "max-age=3600" };
  return site.add((_request, response) => response.writeHead(200, headers).end(content), path);
}

/** TodoMVC as it is published, less its analytics and with its files at our paths. */
function todoPage(site: Site) {
  const page = readFileSync(join(TODOMVC, "index.html"), "utf8")
    .replace(/<script src="[^"]*base.js"><\/script>/, "")
    .replace(
      /(src|href)="([^":]+\.(?:js|css))"/g,
      (_all, name, file) => `${name}="${addFile(site, `/todo/${file}`, readFileSync(join(TODOMVC, file)))}"`,
    );
  const state = `Object.defineProperty(window, "state", { get: () => ({ todos: app.todos.map((todo) => (todo.get("completed") ? "x " : "") + todo.get("title")) }) })`;
  return `${LOOPBACK_ONLY}<script>localStorage.clear(); ${state}</script>${page}`;
}

/** Bundles each app in a folder, serves its files, and gives each one's page by name. Each keeps its own `window.state`. */
export async function serveApps(site: Site, folder = APPS): Promise<Record<string, string>> {
  const { outputFiles } = await build({
    entryPoints: readdirSync(folder).map((file) => join(folder, file)),
    outdir: "/",
    bundle: true,
    minify: true,
    write: false,
    jsx: "automatic",
    loader: { ".png": "dataurl", ".svg": "dataurl", ".ttf": "dataurl" },
    define: { "process.env.NODE_ENV": '"production"' },
    logLevel: "error",
  });
  const files = outputFiles.map(({ path, contents }) => addFile(site, `/${basename(path)}`, contents));
  const pages: Record<string, string> = { todo: todoPage(site) };
  for (const script of files.filter((file) => file.endsWith(".js"))) {
    const style = script.replace(/js$/, "css");
    const link = files.includes(style) ? `<link rel="stylesheet" href="${style}">` : "";
    pages[basename(script, ".js")] = `${LOOPBACK_ONLY}${link}<div id="app"></div><script src="${script}"></script>`;
  }
  return pages;
}
