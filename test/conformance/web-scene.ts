import type { Site } from "../support/web-site.ts";
import type { App, AppOptions, Widget } from "./scene.ts";

/** A scene as a web app. Its state changes only by the events that a person's input raises. */
const APP = `
const nodes = {}, widgets = {}, values = {};
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}
function build(widget) {
  const { key, kind, name } = widget;
  let outer, control;
  if (kind === "row") {
    outer = make("tr", {}, ...widget.cells.map((cell) => make("td", {}, cell)), make("td", {}, ...widget.children.map(build)));
  } else if (kind === "text") outer = make("p", {}, name);
  else if (kind === "button") {
    control = make("button", { onclick() { log.push(key); change(widget.onClick ?? []); } }, name);
    outer = make("div", {}, control);
  } else {
    control = kind === "select"
      ? make("select", {}, ...widget.options.map((option) => make("option", {}, option)))
      : make("input", { type: kind === "field" ? "text" : kind, readOnly: !!widget.readonly, ...(widget.value && { value: widget.value }) });
    const read = () => { values[key] = kind === "checkbox" ? (control.checked ? "on" : "off") : control.value; };
    control.oninput = () => { if (widget.digits) control.value = control.value.replace(/\\D/g, ""); read(); };
    read();
    outer = make("div", {}, make("label", {}, name + " ", control));
  }
  outer.hidden = !!widget.hidden;
  if (control) control.disabled = !!widget.disabled;
  for (const [attribute, value] of [["data-action", widget.id], ["data-testid", widget.testId], ["data-action-danger", widget.danger]]) {
    if (value) control.setAttribute(attribute, value);
  }
  nodes[key] = { outer, control };
  return outer;
}
function apply({ key, name, cells, hidden, disabled, remove, cover }) {
  const { outer, control } = nodes[key];
  if (name !== undefined) (control ?? outer).textContent = name;
  cells?.forEach((cell, index) => { outer.cells[index].textContent = cell; });
  if (hidden !== undefined) outer.hidden = hidden;
  if (disabled !== undefined) control.disabled = disabled;
  if (remove) outer.remove();
  if (cover === "") document.querySelector("aside").remove();
  if (cover) document.body.append(make("aside", { style: "position:fixed;inset:0 0 50%;background:#eee" }, cover));
}
function change(changes) {
  for (const each of changes) each.afterMs ? setTimeout(apply, each.afterMs, each) : apply(each);
}
const table = make("tbody", {});
for (const widget of scene) (widget.kind === "row" ? table : document.body).append(build(widget));
if (table.rows.length) document.body.append(make("table", {}, table));`;

/** Serves a scene, and gives its path and the app's half of an `App`. */
export function webScene(site: Site, scene: Widget[], head = ""): { path: string } & Omit<App, "run" | "observe"> {
  const path = site.add(`${head}<body><script>const scene = ${JSON.stringify(scene)};${APP}</script>`);
  return {
    path,
    clicks: () => site.evaluate(path, "log") as Promise<string[]>,
    value: (key) => site.evaluate(path, `values[${JSON.stringify(key)}]`) as Promise<string>,
    change: (...changes) => site.evaluate(path, `change(${JSON.stringify(changes)})`) as Promise<void>,
  };
}

export const SCRIPT_TAG = '<script src="/clx.global.js"></script>';

/** The bus's half of an `App`, for the page surface of the page that is open at `path`. */
export async function pageBus(
  site: Site,
  path: string,
  options: AppOptions = {},
): Promise<Pick<App, "run" | "observe">> {
  const confirm = options.confirms === undefined ? "undefined" : `() => ${options.confirms}`;
  await site.evaluate(
    path,
    `void (window.bus = createPageBus({ ...${JSON.stringify(options)}, confirm: ${confirm} }))`,
  );
  const run = (text: string) =>
    `bus.run(${JSON.stringify(text)}, { silent: true }).catch((error) => error.report ?? Promise.reject(error)).then((report) => report.results)`;
  return {
    run: (text) => site.evaluate(path, run(text)) as ReturnType<App["run"]>,
    observe: () => site.evaluate(path, "bus.observe().then((seen) => seen.text)") as Promise<string>,
  };
}
