import { CONTROLS, FILLABLE } from "../../elements/roles.ts";
import { squeeze } from "../../elements/text.ts";
import type { Facts } from "../../elements/tree.ts";
import { isToggle } from "../../elements/values.ts";
import { MASK } from "../../runtime/secrets.ts";
import type { Widget } from "../accessibility.ts";
import { extentOf } from "../screens.ts";
import type { Element } from "./element.ts";
import { PANES, ROLE, ROLE_NAMES } from "./protocol.ts";

/** Stands in a text for each child that lies inside it. */
export const EMBEDDED = "\ufffc";
const SHOWS_ITS_NAME =
  /^(cell|columnheader|rowheader|heading|status|alert|listitem|tooltip|btn|link|tab|option|menuitem|treeitem)$/;
/** Not a viewport, whose box in GTK moves with what it shows. */
const CLIPS = new Set([...PANES, ROLE.documentWeb]);

function roleOf(element: Element, children: Widget[], web: boolean): string {
  const { role: own = 0, name, parent, details } = element;
  const role = ROLE_NAMES.get(own) ?? "";
  const around = ROLE_NAMES.get(parent?.role ?? 0);
  if (details.aria && /^(radiogroup|switch|tabpanel|alert|status)$/.test(details.aria)) return details.aria;
  if (details.toggles) return "checkbox";
  if (element.wrapsButton) return "";
  if (own === ROLE.text && web && !element.is("editable")) return children.length ? "" : "txt";
  if (own === ROLE.toggleButton && !web && name === "Switch") return "switch";
  if (element.is("editable") && web && !parent?.is("editable") && !FILLABLE.has(role)) return "field";
  switch (role) {
    case "txt":
      return children.length ? "" : role;
    case "tab":
      return web || element.is("showing") ? role : "";
    // A file chooser inside its dialog.
    case "dialog":
      return web || !parent ? role : "";
    case "group":
      // It takes the keyboard but shows no elements, so it draws its content itself.
      if (!web && !element.childCount && element.is("focusable")) return "canvas";
      return name ? role : "";
    // An entry of a menu that opens a further one.
    case "menu":
      return !web && (around === "menu" || around === "menubar") ? "menuitem" : role;
    // The parts of a cell that has an icon beside its text.
    case "cell":
      return around === "cell" ? "" : role;
    case "listitem":
      return around === "listbox" && name ? "option" : role;
    case "listbox":
      return children.some((child) => child.role === "listitem") ? "list" : role;
    // The items of an icon view.
    case "img":
      return name && element.is("focusable") && !web ? "option" : role;
    case "combobox":
      return children.some((child) => child.role === "field") ? "" : role;
    default:
      return role;
  }
}

function factsOf(element: Element, role: string, children: Widget[]): Facts {
  const { text, number, options, chosen } = element.details;
  const secret = element.role === ROLE.password;
  const on = element.is("checked") || element.is("pressed");
  const listed = role === "listbox" ? children.filter((child) => child.role === "option") : undefined;
  const typed = FILLABLE.has(role) && !isToggle(role) ? text?.replaceAll(EMBEDDED, "") : undefined;
  const value = secret
    ? text && MASK
    : (chosen ??
      (number === undefined ? typed : typed || undefined) ??
      (number === undefined ? undefined : `${Number(number.toPrecision(7))}`));
  const facts: Facts = {
    value: listed ? listed.flatMap(({ facts, name }) => (facts.selected ? [name] : [])).join(", ") : value,
    options: listed?.map(({ name }) => name) ?? (options?.length ? options.map(({ label }) => label) : undefined),
    checked: isToggle(role) ? (element.is("indeterminate") ? "mixed" : on) : on || undefined,
    expanded: element.is("expandable") && role !== "combobox" ? element.is("expanded") : undefined,
    type: role === "spinbutton" ? "number" : undefined,
  };
  if (secret) facts.secret = true;
  if (element.is("selected") && role !== "menuitem") facts.selected = true;
  if (!element.is("enabled") && !element.is("sensitive")) facts.disabled = true;
  if (role === "field" && (element.is("readOnly") || !element.is("editable")) && !facts.disabled) facts.readonly = true;
  if (element.is("required")) facts.required = true;
  if (element.is("invalid")) facts.invalid = true;
  if (element.is("focused")) facts.focused = true;
  return facts;
}

function textIn(widgets: Widget[]): string {
  const texts = widgets.map((widget) =>
    widget.role === "txt" || widget.role === "img" ? widget.name : textIn(widget.children),
  );
  return texts.filter(Boolean).join(" ");
}

/** A description is the tooltip, which may be rich text, and end in a shortcut. */
function tipOf({ description }: Element): string {
  const text = /^<\w+[ >]/.test(description) ? description.replace(/<[^>]*>/g, " ") : description;
  return text && squeeze(text).replace(/(?<=\S) \[[^\]]+\]$/, "");
}

function nameOf(element: Element, role: string, children: Widget[]): string {
  const { name, details, parent } = element;
  if (role === "txt") return details.text ?? name;
  // GTK names a combo box by its choice, and every switch "Switch".
  const own = name === details.chosen || (role === "switch" && name === "Switch") ? "" : name;
  const label = (details.label ?? (parent?.role === ROLE.comboBox ? parent.details.label : undefined))?.name;
  if (!CONTROLS.has(role)) return own || label || "";
  const named = own || label?.replace(/\s*:$/, "") || details.placeholder;
  if (FILLABLE.has(role)) return named || (isToggle(role) ? tipOf(element) : "");
  return named || tipOf(element) || textIn(children);
}

/** A notebook's pages are inside their tabs, though they are drawn beside them. */
function liftPages(tabs: Widget[]): Widget[] {
  const pages = tabs
    .filter((tab) => tab.role === "tab")
    .flatMap((tab) => tab.children.filter((child) => child.role !== "txt"));
  for (const tab of tabs) if (tab.role === "tab") tab.children = tab.children.filter((child) => child.role === "txt");
  return [...tabs, ...pages];
}

/** Brings an element's widget up to date with what has been read of it. */
export function describe(element: Element, found: Widget[], web: boolean): Widget {
  const { widget, details } = element;
  const role = roleOf(element, found, web);
  const given = nameOf(element, role, found);
  const name = role === "txt" ? given : squeeze(given);
  const shown = role
    ? SHOWS_ITS_NAME.test(role) && (name || details.text)
    : ROLE_NAMES.get(element.role ?? 0) === "cell" && name;
  let children = role === "tablist" && !web ? liftPages(found) : found;
  if (shown && (!found.length || (!web && /^(tab|menuitem)$/.test(role))))
    children = [
      element.made("text", { role: "txt", name: shown, box: widget.box, layout: { flow: "inline" } }),
      ...found,
    ];
  const { gtk4 } = element.peer.toolkit;
  const adrift = gtk4 && (element.role === ROLE.menu || /Popover(Menu)?$/.test(element.className ?? ""));
  const modal = adrift || (element.is("modal") && !!element.parent);
  const boxes = gtk4 && !widget.box ? found.flatMap(({ box }) => box ?? []) : [];
  // A page of a stack is no widget, and so has no box of its own.
  if (boxes.length) widget.box = extentOf(boxes);
  const inMenu = !web && element.parent?.role === ROLE.menu;
  const inline = web && (element.role === ROLE.static || element.role === ROLE.text || role === "link");
  return Object.assign(widget, {
    role,
    name: role ? name : "",
    tip: tipOf(element),
    facts: factsOf(element, role, found),
    layout: {
      flow: /^cell$|header$/.test(role) ? "cell" : inline ? "inline" : "block",
      clips: CLIPS.has(element.role ?? 0) || (role === "table" && !web),
      floats: (modal && !web) || inMenu || role === "dialog" || role === "menu",
    },
    modal,
    adrift,
    multiline: element.is("multiline"),
    length: details.text === undefined ? undefined : [...details.text].length,
    children,
    ordered: web || /^(table|menu|menubar|menuitem|tablist|list|listbox)$/.test(role),
  } satisfies Partial<Widget>);
}
