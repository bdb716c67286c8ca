import type { Found } from "../elements/queries.ts";
import { show } from "../language/strings.ts";
import { CommandError } from "../runtime/errors.ts";
import type { Outcome } from "../runtime/surface.ts";
import type { Survey } from "./choices.ts";
import type { FrameLink } from "./frame-agent.ts";

/** The steps of which a longer action on one control is made. Elements are keys in its frame. */
export interface Steps {
  frame: FrameLink;
  click(key: number): Promise<Outcome>;
  /** Replaces a field's text, without reading it back. */
  type(key: number, text: string): Promise<unknown>;
  /** Throws unless the control holds this text. */
  readBack(text: string): Promise<Outcome>;
  /** Taps each key, or chord such as `["ctrl", "a"]`. */
  press(keys: string[][]): Promise<unknown>;
  /** Waits for the requests that the last step began. Throws once the run is stopped. */
  settle(): Promise<void>;
}

/** How long a list may take to open, to be filtered, or to show a choice. */
const LIST_MS = 2000;
/** Suggestions for free text may never come, so they get less: enough for a debounce. */
const SUGGESTIONS_MS = 600;

/**
 * Opens a custom list, filters it if need be, clicks the option with this label and checks that the control took it.
 * With `free`, text that is no option's label will do, if the field keeps it.
 */
export async function pick(steps: Steps, on: Found, label: string, free: boolean): Promise<Outcome> {
  const { frame } = steps;
  const look = async (text: string = label, seek?: boolean): Promise<Survey> => frame.survey(on.key, text, seek);
  const awaited = async (test: (seen: Survey) => unknown, ms: number = LIST_MS): Promise<Survey> => {
    await steps.settle();
    for (const end = performance.now() + ms; ; ) {
      const seen = await look();
      if (test(seen) || performance.now() > end) return seen;
      await frame.ask({ after: seen.version });
      await steps.settle();
    }
  };
  const close = async (): Promise<void> => {
    if ((await look()).open) await frame.rest(30, 150);
    if ((await look()).open) await steps.press([["esc"]]);
  };

  const before = await look();
  const parts = label.split(/\s*,\s*/);
  let seen = before;
  if (before.shows && !before.open && !on.facts.value?.includes(",") && !free) return {};
  if (!/^(listbox|radiogroup)$/.test(on.role) && (before.open === false || !(before.open || before.option))) {
    // A list that is fading out still has its options, and would end up hidden though opened again.
    if (before.offered.length) await awaited((now) => !now.offered.length, SUGGESTIONS_MS);
    await steps.click(on.key);
    seen = await awaited((now) => now.option || now.offered.length || now.filter);
    // Text with a comma may be several choices, which only the open list can tell.
    if (parts[1] && !seen.option && !seen.offered.length)
      seen = await awaited((now) => now.option || now.offered.length, seen.open ? LIST_MS : SUGGESTIONS_MS);
  }
  if (!seen.option && parts[1] && (await look(parts[0])).option) {
    for (const part of parts) await pick(steps, on, part, false);
    const { value = "" } = await look();
    for (const part of parts) {
      const { shows, chosen } = await look(part);
      if (!shows && !chosen && !value.toLowerCase().includes(part.toLowerCase()))
        throw new CommandError("failed", `it takes one choice, and now holds ${show(value)}`);
    }
    return {};
  }
  // A list of several choices may leave out those that are made.
  const held = seen.chosen || (seen.shows && !seen.option);
  const { filter } = seen;
  let { offered } = seen;
  if (!held && !seen.option) {
    if (filter) await steps.type(filter, label);
    else {
      await frame.rest(30, 400);
      await look(label, true);
    }
    seen = await awaited((now) => now.option, free && filter ? SUGGESTIONS_MS : LIST_MS);
    if (seen.offered.length) offered = seen.offered;
  }
  if (!held && !seen.option) {
    const others = offered.length ? `; it offers ${offered.join(" ")}` : "";
    const none = new CommandError("missing", `there is no option ${show(label)}${others}`);
    if (!free || filter !== on.key) {
      await close();
      throw none;
    }
    const { note } = await steps.readBack(label);
    const { value } = await look();
    // A field that takes only its options drops other text when it is left.
    await frame.perform(on.key, { kind: "blur" });
    await frame.rest(60, 300);
    await frame.perform(on.key, { kind: "focus" });
    if ((await look()).value !== value) throw none;
    return { note: note ?? (offered.length ? `typed, with no option chosen${others}` : undefined) };
  }
  let note: string | undefined;
  if (!held) ({ note } = await steps.click(seen.option as number));
  if (note) return { note };
  try {
    // The control may show its choice in other words than the list does.
    const changed = ({ value, open }: Survey): unknown => value && ![before.value, label].includes(value) && !open;
    seen = await awaited(
      (now) =>
        now.shows || now.chosen || changed(now) || (now.value?.split(", ").includes(label) && now.value !== label),
    );
    if (seen.shows || seen.chosen || seen.value !== label) await close();
    if (!seen.shows && !seen.chosen) seen = await look();
    if (seen.shows || seen.chosen) return {};
    if (changed(seen)) return { note: `it now shows ${show(seen.value ?? "")}` };
  } catch {
    await steps.settle();
    return { note: "the page moved on before the choice could be read back" };
  }
  throw new CommandError("failed", `the option ${show(label)} was clicked, but the control does not show it as chosen`);
}
