import type { Element } from "@crowecawcaw/xa11y";
import { FILLABLE } from "../../elements/roles.ts";
import type { Facts } from "../../elements/tree.ts";
import { isToggle } from "../../elements/values.ts";
import { MASK } from "../../runtime/secrets.ts";
import type { Remote, Widget } from "../accessibility.ts";

const ROLES: Record<string, string> = {
  ...{
    alert: "alert",
    button: "btn",
    check_box: "checkbox",
    combo_box: "combobox",
    dialog: "dialog",
    heading: "heading",
  },
  ...{ image: "img", link: "link", list: "list", list_item: "listitem", menu: "menu", menu_bar: "menubar" },
  ...{ menu_item: "menuitem", progress_bar: "progressbar", radio_button: "radio", slider: "slider", status: "status" },
  ...{
    spin_button: "spinbutton",
    static_text: "txt",
    switch: "switch",
    tab: "tab",
    tab_group: "tablist",
    table: "table",
  },
  ...{ table_cell: "cell", table_row: "row", text_area: "field", text_field: "field", toolbar: "toolbar" },
  ...{ tooltip: "tooltip", tree_item: "treeitem", web_area: "document" },
};
const LEAVES = /^(field|txt|img|slider|spinbutton|progressbar|checkbox|radio|switch)$/;
const MAX_DEPTH = 60;

function took(request: Promise<unknown> | undefined): Promise<boolean> {
  return request
    ? request.then(
        () => true,
        () => false,
      )
    : Promise.resolve(false);
}

/** Each system marks a password field in its own way, and the library passes that on unread. */
function isSecret({ raw }: Element): boolean {
  return Object.entries(raw).some(([key, value]) =>
    /password/i.test(key) ? value === true : /role/.test(key) && /secure|password/i.test(`${value}`),
  );
}

/** A widget over the library's snapshots, each of which takes the place of the last. */
export class NativeWidget implements Widget, Remote {
  role: string = "";
  name: string = "";
  facts: Facts = {};
  box: Widget["box"];
  layout: Widget["layout"] = { flow: "block" };
  multiline: boolean = false;
  children: Widget[] = [];
  readonly remote: Remote = this;
  #element!: Element;
  #options: Element[] = [];
  #known = new Map<string, NativeWidget>();
  readonly #doubted: () => void;

  constructor(doubted: () => void) {
    this.#doubted = doubted;
  }

  /** `budget.left` counts down the elements that may still be read. */
  async read(element: Element, budget: { left: number }, depth: number = 0): Promise<void> {
    const role = ROLES[element.role] ?? "";
    const secret = role === "field" && isSecret(element);
    const open = !LEAVES.test(role) && depth < MAX_DEPTH && budget.left-- > 0;
    // An element may go while it is being read.
    const inside = open ? await element.children().catch(() => []) : [];
    this.#element = element;
    this.#options = role === "combobox" ? await optionsIn(inside) : [];
    const known = new Map<string, NativeWidget>();
    const shown = inside.filter((child) => child.visible && !/^(scroll_bar|scroll_thumb|separator)$/.test(child.role));
    await Promise.all(
      shown.map((child) => {
        // Where the system gives no lasting id, an element is its role and name, and its place among those alike.
        let key = child.stableId ?? `${child.role} ${child.role === "static_text" ? "" : child.name}`;
        while (known.has(key)) key += "+";
        const widget = this.#known.get(key) ?? new NativeWidget(this.#doubted);
        known.set(key, widget);
        return widget.read(child, budget, depth + 1);
      }),
    );
    this.#known = known;
    const { name, value, description, numericValue, checked, expanded } = element;
    const chosen =
      role === "combobox" ? (this.#options.find(({ selected }) => selected)?.name ?? value ?? name) : undefined;
    const held = chosen ?? value ?? (numericValue === null ? "" : `${numericValue}`);
    this.role = role;
    // Some toolkits name a combo box by its choice.
    this.name = role && ((role === "txt" ? value || name : (name !== chosen && name) || description) ?? "");
    this.box = element.bounds ?? undefined;
    this.multiline = element.role === "text_area";
    this.layout = {
      flow: role === "cell" ? "cell" : "block",
      floats: role === "menu",
      clips: role === "document" || role === "table",
    };
    const text: Widget = {
      role: "txt",
      name: this.name,
      facts: {},
      box: this.box,
      layout: { flow: "inline" },
      children: [],
    };
    this.children = known.size || !open || !this.name || FILLABLE.has(role) ? [...known.values()] : [text];
    this.facts = {
      value: FILLABLE.has(role) && !isToggle(role) ? (secret ? held && MASK : held) : undefined,
      options: this.#options.length ? this.#options.map((option) => option.name ?? "") : undefined,
      checked: checked === "mixed" ? checked : checked === null ? undefined : checked === "on",
      expanded: role === "combobox" ? undefined : (expanded ?? undefined),
      selected: element.selected,
      disabled: !element.enabled,
      readonly: role === "field" && element.enabled && !element.editable,
      required: element.required,
      focused: element.focused,
      secret,
    };
  }

  doubt(): void {
    this.#doubted();
  }

  focus(): Promise<boolean> {
    return took(this.#element.focus());
  }

  /** A snapshot cannot be asked again, so the answer is left to the next reading. */
  async hasFocus(): Promise<boolean> {
    return false;
  }

  press(): Promise<boolean> {
    return took(this.#element.press());
  }

  reveal(): Promise<boolean> {
    return took(this.#element.scrollIntoView());
  }

  setText(text: string): Promise<boolean> {
    return took(this.#element.setValue(text));
  }

  /** These systems take any character as a key, so text is always typed. */
  async insert(): Promise<boolean> {
    return false;
  }

  setNumber(value: number): Promise<boolean> {
    return took(this.#element.setNumericValue(value));
  }

  async choose(index: number): Promise<boolean> {
    const option = this.#options[index];
    return (await took(option?.press())) || took(option?.select());
  }

  /** The library sets no scroll bars, so the wheel is used. */
  async scroll(): Promise<boolean> {
    return false;
  }
}

async function optionsIn(inside: Element[]): Promise<Element[]> {
  const list = inside.find(({ role }) => role === "menu" || role === "list");
  return ((await list?.children().catch(() => [])) ?? inside).filter(
    ({ role }) => role === "menu_item" || role === "list_item",
  );
}
