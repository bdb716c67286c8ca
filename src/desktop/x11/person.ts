import type { Requests } from "x11";
import type { Point } from "../../elements/geometry.ts";
import type { MouseButton } from "../../language/commands.ts";
import type { Modifier } from "../../language/keys.ts";
import { onAbort } from "../../runtime/clock.ts";
import { Listeners } from "../../runtime/events.ts";
import type { Keystroke, Pointing } from "../../senses/sources/person.ts";
import { accentOf, characterOf, isKeypad, nameOf } from "../keysyms.ts";
import type { Person } from "../window-system.ts";
import { CORE_KEYBOARD, type Connection, FAKE, type XEvent } from "./connection.ts";
import type { Keyboard } from "./keyboard.ts";
import { Keymap } from "./keymap.ts";
import type { Pointer } from "./pointer.ts";

const ALL_DEVICES = 0;
const MASTER_DEVICES = 1;
/** Each raw event, by the kind of fake input that gives it. */
const RAW: Record<string, number> = {
  XIRawKeyPress: FAKE.keyDown,
  XIRawKeyRelease: FAKE.keyUp,
  XIRawButtonPress: FAKE.buttonDown,
  XIRawButtonRelease: FAKE.buttonUp,
  XIRawMotion: FAKE.motion,
};
const BUTTONS: Record<number, MouseButton> = { 1: "left", 2: "middle", 3: "right" };
const WHEEL: Record<number, "up" | "down" | "left" | "right"> = { 4: "up", 5: "down", 6: "left", 7: "right" };
const MODIFIERS: Record<Modifier, number> = { shift: 1, ctrl: 4, alt: 8, meta: 64 };

type Listener = (kind: number, detail: number, ours: boolean) => void;

/** Sees the input of everyone but us, through XInput's raw events. Only key presses are asked for while no sensor is on. */
export class X11Person implements Person {
  readonly #x: Connection;
  readonly #xinput: Requests<"XISelectEvents">;
  readonly #buttons: Pointer;
  readonly #keys = new Listeners<Listener>();
  readonly #pointer = new Listeners<Listener>();
  #keymap: Promise<Keymap> | undefined;

  private constructor(x: Connection, xinput: Requests<"XISelectEvents">, buttons: Pointer) {
    this.#buttons = buttons;
    this.#x = x;
    this.#xinput = xinput;
  }

  static async open(x: Connection, keyboard: Keyboard, pointer: Pointer, escaped: () => void): Promise<X11Person> {
    const xinput = await x.extension<Requests<"XISelectEvents" | "XIQueryDevice">>("xinput");
    const devices = await x.ask<{ deviceId: number; name: string }[]>((done) =>
      xinput.XIQueryDevice(ALL_DEVICES, done),
    );
    const synthetic = new Set(devices.filter(({ name }) => name.includes("XTEST")).map(({ deviceId }) => deviceId));
    const person = new X11Person(x, xinput, pointer);
    x.onEvent(({ name = "", seq, detail = 0, sourceId = 0 }: XEvent) => {
      if (name === "XkbEvent" || name === "MappingNotify") person.#keymap = undefined;
      const kind = RAW[name];
      if (!kind) return;
      const ours = synthetic.has(sourceId) && x.claim(seq, kind, detail);
      if (!synthetic.has(sourceId) && kind === FAKE.keyDown) keyboard.noteOtherKeyboard();
      if (!ours && kind === FAKE.keyDown && keyboard.isEscape(detail)) escaped();
      for (const listener of kind <= FAKE.keyUp ? person.#keys : person.#pointer) listener(kind, detail, ours);
    });
    person.#select();
    return person;
  }

  async keys(tell: (stroke: Keystroke) => void, signal: AbortSignal): Promise<void> {
    const held = new Set<number>();
    let accent = "";
    let told: Promise<unknown> = Promise.resolve();
    await this.#listen(this.#keys, signal, (kind, code, ours) => {
      if (ours) return;
      const others = [...held];
      const down = kind === FAKE.keyDown;
      held[down ? "add" : "delete"](code);
      told = Promise.all([this.#reader(), told])
        .then(([read]) => {
          const { keysym, ...stroke } = read(code, others);
          if (down && stroke.text) stroke.text = (stroke.text + accent).normalize();
          if (down && !Object.hasOwn(MODIFIERS, stroke.name ?? "")) accent = accentOf(keysym) ?? "";
          if (!down || stroke.name || stroke.text) tell({ ...stroke, down });
        })
        .catch(() => {});
    });
  }

  async pressed(): Promise<Keystroke[]> {
    const x = this.#x;
    const [bits, read] = await Promise.all([x.ask<Buffer>((done) => x.client.QueryKeymap(done)), this.#reader()]);
    return Array.from({ length: 256 }, (_, code) => code)
      .filter((code) => (bits[code >> 3] ?? 0) & (1 << (code & 7)))
      .map((code) => read(code, []))
      .filter(({ name, text }) => name || text);
  }

  /** A raw event has no position, so that is asked for: once for however many moves come meanwhile. */
  async pointer(tell: (pointing: Pointing) => void, signal: AbortSignal): Promise<void> {
    let last = await this.#x.pointer();
    let told: Promise<unknown> = Promise.resolve();
    let asking: boolean | undefined;
    const at = (use: (point: Point, meanings: number[]) => void): void => {
      told = Promise.all([this.#x.pointer(), this.#buttons.meanings(), told]).then(
        ([point, meanings]) => use(point, meanings),
        () => {},
      );
    };
    await this.#listen(this.#pointer, signal, (kind, detail, ours) => {
      if (kind === FAKE.motion && asking !== ours) {
        asking = ours;
        at((point) => {
          asking = undefined;
          if (!ours) tell({ kind: "move", ...point, by: { x: point.x - last.x, y: point.y - last.y } });
          last = point;
        });
      }
      if (ours || kind === FAKE.motion) return;
      at((point, meanings) => {
        // A raw event has the device's own number for a button.
        const meant = meanings[detail - 1] ?? detail;
        const [button, way, down] = [BUTTONS[meant], WHEEL[meant], kind === FAKE.buttonDown];
        if (button) tell({ kind: "button", button, down, ...point });
        else if (way && down) tell({ kind: "wheel", way, ...point });
      });
    });
  }

  /** What a key means now, beside others that the person holds. */
  async #reader(): Promise<(code: number, others: number[]) => Keystroke & { keysym: number }> {
    const x = this.#x;
    this.#keymap ??= Keymap.read(x);
    const [keymap, { group, lockedMods }] = await Promise.all([
      this.#keymap,
      x.ask<{ group: number; lockedMods: number }>((done) => x.xkb.GetState(CORE_KEYBOARD, done)),
    ]);
    return (code, others): Keystroke & { keysym: number } => {
      const mods = others.reduce((all, other) => all | keymap.modifiersOf(other), 0);
      const modifiers = (Object.keys(MODIFIERS) as Modifier[]).filter((name) => mods & MODIFIERS[name]);
      const plain = keymap.symbolAt(code, group, 0);
      // Shift+Tab is still Tab, and a shortcut goes by its key in the first group.
      const keysym =
        nameOf(plain) && !isKeypad(plain)
          ? plain
          : modifiers.some((name) => name !== "shift")
            ? keymap.symbolAt(code, 0, 0)
            : keymap.symbolAt(code, group, mods | lockedMods);
      const name = nameOf(keysym);
      return { code: `${code}`, down: true, keysym, modifiers, name, text: name ? undefined : characterOf(keysym) };
    };
  }

  async #listen(listeners: Listeners<Listener>, signal: AbortSignal, listener: Listener): Promise<void> {
    const off = listeners.on(listener);
    this.#select();
    onAbort(signal, () => {
      off();
      this.#select();
    });
    await this.#x.focus();
  }

  #select(): void {
    if (this.#x.ended) return;
    const mask = [
      "RawKeyPress",
      ...([...this.#keys].length ? ["RawKeyRelease"] : []),
      ...([...this.#pointer].length ? ["RawButtonPress", "RawButtonRelease", "RawMotion"] : []),
    ];
    this.#xinput.XISelectEvents(this.#x.root, { deviceId: MASTER_DEVICES, mask });
  }
}
