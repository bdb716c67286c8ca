import { Variant } from "dbus-native";
import { type Box, pointIn } from "../../elements/geometry.ts";
import type { Remote } from "../accessibility.ts";
import { PROPERTIES } from "../dbus.ts";
import { type Element, ignoreRefusal } from "./element.ts";
import { ACTION, COMPONENT, EDITABLE_TEXT, has, PANES, ROLE, SELECTION, TEXT, VALUE } from "./protocol.ts";

const SCROLL_ANYWHERE = 6;
/** A page leaves a little of the last one in view. */
const PAGE_SHARE = 0.9;
const MAX_PAGES = 400;

interface ScrollBar {
  element: Element;
  value: number;
  min: number;
  max: number;
  page: number;
  /** The box of its pane. */
  view: Box;
}

/** Operates an element through AT-SPI. */
export class AtspiRemote implements Remote {
  readonly #element: Element;

  constructor(element: Element) {
    this.#element = element;
  }

  doubt(): void {
    this.#element.doubt();
  }

  focus(): Promise<boolean> {
    return this.#request(COMPONENT, "GrabFocus");
  }

  async hasFocus(): Promise<boolean> {
    return has(await this.#element.readStates(), "focused");
  }

  press(): Promise<boolean> {
    return this.#request(ACTION, "DoAction", "i", [0]);
  }

  setText(text: string): Promise<boolean> {
    return this.#request(EDITABLE_TEXT, "SetTextContents", "s", [text]);
  }

  async insert(text: string): Promise<boolean> {
    const element = this.#element;
    const count = (): Promise<number | undefined> => element.get<number>(TEXT, "CharacterCount");
    const [caret = -1, before, selections] = await Promise.all([
      element.get<number>(TEXT, "CaretOffset"),
      count(),
      element.ask<number>(TEXT, "GetNSelections"),
    ]);
    if (caret < 0 || before === undefined || !element.is("editable")) return false;
    const [start = caret, end = caret] =
      (selections && (await element.ask<number[]>(TEXT, "GetSelection", "i", [0]))) || [];
    // The new text goes in before the selected text goes out, so that a refusal loses nothing.
    const size = element.peer.toolkit.qt ? text.length : Buffer.byteLength(text);
    await this.#request(EDITABLE_TEXT, "InsertText", "isi", [end, text, size]);
    const added = ((await count()) ?? before) - before;
    if (added <= 0) return false;
    if (end > start) await this.#request(EDITABLE_TEXT, "DeleteText", "ii", [start, end]);
    await this.#request(TEXT, "SetCaretOffset", "i", [start + added]);
    const length = [...text].length;
    if (added < length) throw new Error(`the field took only ${added} of ${length} characters`);
    return true;
  }

  setNumber(value: number): Promise<boolean> {
    return setValue(this.#element, value);
  }

  async choose(index: number): Promise<boolean> {
    const element = this.#element;
    const option = element.details.options?.[index]?.element;
    // A browser's list moves its highlight when asked to select, and takes the choice only from the option's action.
    if (option && element.widget.ordered) return !!(await option.ask<boolean>(ACTION, "DoAction", "i", [0]));
    return this.#request(SELECTION, "SelectChild", "i", [index]);
  }

  async scroll(axis: "x" | "y", pages: number): Promise<boolean> {
    const bar = await this.#scrollBar(axis);
    return !!bar && setValue(bar.element, Math.max(bar.min, Math.min(bar.max, bar.value + pages * bar.page)));
  }

  async reveal(): Promise<boolean> {
    if (await this.#request(COMPONENT, "ScrollTo", "u", [SCROLL_ANYWHERE])) return true;
    // GTK 3 scrolls to nothing by itself.
    return (await Promise.all([this.#centre("y"), this.#centre("x")])).some(Boolean);
  }

  async #centre(axis: "x" | "y"): Promise<boolean> {
    const bar = await this.#scrollBar(axis);
    if (!bar) return false;
    let { value } = bar;
    let box = await this.#element.readBox();
    // An app may not say where an element is until it is in view, and then it is looked for.
    const step = Math.max(bar.page, (bar.max - bar.min) / MAX_PAGES, 1);
    for (let next = bar.min; !box && axis === "y" && next < bar.max + step; next += step) {
      value = Math.min(next, bar.max);
      await setValue(bar.element, value);
      box = await this.#element.readBox();
    }
    const size = axis === "x" ? "width" : "height";
    const { view } = bar;
    if (!box) return setValue(bar.element, bar.value).then(() => false);
    if (box[axis] >= view[axis] && box[axis] + box[size] <= view[axis] + view[size] && value === bar.value)
      return false;
    return setValue(bar.element, value + pointIn(box)[axis] - pointIn(view)[axis]);
  }

  async #scrollBar(axis: "x" | "y"): Promise<ScrollBar | undefined> {
    for (let pane: Element | undefined = this.#element; pane; pane = pane.parent) {
      const view = pane.widget.box;
      if (!PANES.has(pane.role) || !view) continue;
      for (const element of pane.children.filter(({ role }) => role === ROLE.scrollBar)) {
        const [states, value = 0, min = 0, max = 0] = await Promise.all([
          element.readStates(),
          ...["CurrentValue", "MinimumValue", "MaximumValue"].map((property) => element.get<number>(VALUE, property)),
        ] as const);
        const page = view[axis === "x" ? "width" : "height"] * PAGE_SHARE;
        if (has(states, "horizontal") === (axis === "x") && max > min) return { element, value, min, max, page, view };
      }
    }
    return undefined;
  }

  async #request(face: string, member: string, signature?: string, body?: unknown[]): Promise<boolean> {
    return !!(await this.#element.ask<boolean>(face, member, signature, body));
  }
}

async function setValue(element: Element, value: number): Promise<boolean> {
  const set = element.call(PROPERTIES, "Set", "ssv", [VALUE, "CurrentValue", new Variant("d", value)]);
  return (await set.then(() => true, ignoreRefusal)) ?? false;
}
