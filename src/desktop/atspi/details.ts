import { MAX_OPTIONS } from "../accessibility.ts";
import type { Details, Element } from "./element.ts";
import {
  ACCESSIBLE,
  ACTION,
  LABELLED_BY,
  type Reference,
  ROLE,
  ROLE_NAMES,
  SELECTION,
  TEXT,
  VALUE,
} from "./protocol.ts";

const LABELLED = /^(field|combobox|spinbutton|slider|listbox|table|progressbar|meter|switch)$/;
const NUMERIC = /^(slider|spinbutton|progressbar|meter)$/;

export function readText(element: Element): Promise<string | undefined> {
  return element.ask<string>(TEXT, "GetText", "ii", [0, -1]);
}

async function readLabel(element: Element): Promise<Element | undefined> {
  const relations = await element.ask<[number, Reference[]][]>(ACCESSIBLE, "GetRelationSet");
  const label = element.resolve(relations?.find(([kind]) => kind === LABELLED_BY)?.[1][0]);
  // Qt also gives the group box around a control, which would name all that are in it alike.
  if (ROLE_NAMES.get((await label?.readRole()) ?? 0) === "group") return undefined;
  if (label && !label.name) label.name = await label.readName();
  return label;
}

/** The choices are in a menu or list inside it, which is there even while it is closed. */
async function readChoices(combo: Element): Promise<Pick<Details, "options" | "chosen">> {
  const [inside, selected] = await Promise.all([
    combo.readChildren(),
    combo.ask<Reference>(SELECTION, "GetSelectedChild", "i", [0]),
  ]);
  await Promise.all(inside.map((child) => child.readRole()));
  const list = inside.find(({ role }) => /^(menu|list|listbox)$/.test(ROLE_NAMES.get(role ?? 0) ?? ""));
  const items = ((await list?.readChildren()) ?? []).slice(0, MAX_OPTIONS);
  const current = combo.resolve(selected);
  const options = await Promise.all(
    items.map(async (element) => {
      const [label] = await Promise.all([element.readName(), current ?? element.readStates()]);
      return { element, label };
    }),
  );
  return {
    options,
    chosen:
      (
        (combo.peer.toolkit.qt ? options.find(({ label }) => label === combo.name) : undefined) ??
        options.find(({ element }) => (current ? element === current : element.is("selected")))
      )?.label ?? (await current?.readName()),
  };
}

/** Reads what an element's role calls for, beyond the name and states that all have. */
export async function readDetails(element: Element, web: boolean): Promise<Details> {
  const { role: own = 0, name, childCount } = element;
  const role = ROLE_NAMES.get(own) ?? "";
  const unnamedToggle = !name && (role === "checkbox" || own === ROLE.toggleButton);
  const bareCell = role === "cell" && !name && !childCount;
  const texty =
    role === "field" || role === "spinbutton" || own === ROLE.terminal || bareCell || element.is("editable");
  const [text, label, attributes, number, choices, action, url] = await Promise.all([
    texty ? readText(element) : undefined,
    !web && (LABELLED.test(role) || unnamedToggle) ? readLabel(element) : undefined,
    (role === "field" && !name) || (web && /^(group|btn|alert|status)$/.test(role))
      ? element.ask<Record<string, string>>(ACCESSIBLE, "GetAttributes")
      : undefined,
    NUMERIC.test(role) ? element.get<number>(VALUE, "CurrentValue") : undefined,
    own === ROLE.comboBox ? readChoices(element) : undefined,
    bareCell && !web ? element.ask<string>(ACTION, "GetName", "i", [0]) : undefined,
    own === ROLE.documentWeb
      ? element.ask<string>("org.a11y.atspi.Document", "GetAttributeValue", "s", ["URI"])
      : undefined,
  ]);
  const placeholder = attributes?.["placeholder-text"] ?? attributes?.placeholder;
  return {
    text,
    label,
    placeholder,
    number,
    ...choices,
    toggles: action === "toggle",
    url,
    aria: attributes?.["xml-roles"],
  };
}
