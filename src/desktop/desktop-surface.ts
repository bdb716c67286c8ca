import type { Box, Point } from "../elements/geometry.ts";
import { ViewInspector } from "../elements/inspector.ts";
import type { Found } from "../elements/queries.ts";
import type { Resolved } from "../language/commands.ts";
import type { Context, Handlers } from "../runtime/context.ts";
import type { Drawing, Frame, Reach, Sketch } from "../runtime/drawing.ts";
import { messageOf } from "../runtime/errors.ts";
import { Listeners } from "../runtime/events.ts";
import type {
  Action,
  CaptureOptions,
  Outcome,
  Permit,
  Picture,
  RawInput,
  Settling,
  Surface,
  SurfaceEvent,
} from "../runtime/surface.ts";
import { permitOf } from "../runtime/targeting.ts";
import type { Sources } from "../senses/source.ts";
import type { Accessibility } from "./accessibility.ts";
import { act } from "./actions.ts";
import { BackgroundChanges } from "./background-changes.ts";
import { detectSystem, openAccessibility, openSystem } from "./connect.ts";
import { Desk } from "./desk.ts";
import { DesktopView } from "./desktop-view.ts";
import { reach, sketch } from "./drawing.ts";
import { Hands } from "./hands.ts";
import { launch } from "./launch.ts";
import { Camera } from "./pictures.ts";
import { desktopSources } from "./sensors.ts";
import type { Environment, SystemName, WindowSystem } from "./window-system.ts";

/** The screen is at rest once no app has reported anything for this long, or after the limit. */
const QUIET_MS = 80;
const QUIET_LIMIT_MS = 1000;

export interface DesktopSettings {
  /** The session to operate, and the environment of the apps that `launch` starts. By default this process's. */
  env?: Environment;
  /** By default the session's own. */
  system?: SystemName;
}

/** Every window of a desktop, through its window system and its accessibility service. */
export class DesktopSurface extends ViewInspector implements Surface {
  readonly kind = "desktop";
  readonly positions: boolean = true;
  readonly lacks: string[] = ["upload"];
  readonly handlers: Handlers;
  readonly sources: Sources;
  readonly drawing: Drawing = {
    frame: (region?: Box): Promise<Frame> => this.#camera.frame(region),
    sketch: (texts: boolean = false): Promise<Sketch> =>
      this.#view.survey(texts, (mirror) => sketch(mirror, !!this.#system.windows, texts)),
    reach: (at: Point): Promise<Reach> => this.#view.survey(false, (mirror) => reach(mirror, at)),
  };
  readonly #system: WindowSystem;
  readonly #accessibility: Accessibility | undefined;
  readonly #view: DesktopView;
  readonly #hands: Hands;
  readonly #camera: Camera;
  readonly #listeners = new Listeners<(event: SurfaceEvent) => void>();
  readonly #background = new BackgroundChanges(() => this.#emit({ kind: "change", text: "[AX CHANGED]" }));
  #closed: Promise<void> | undefined;

  private constructor(
    system: WindowSystem,
    accessibility: Accessibility | undefined,
    view: DesktopView,
    env: Environment,
  ) {
    super(async () => [view]);
    this.#system = system;
    this.#accessibility = accessibility;
    this.#view = view;
    this.#hands = new Hands(system, view);
    this.#camera = new Camera(system);
    this.sources = desktopSources(system, view, this.#hands, env);
    this.handlers = {
      launch: (command: Resolved<"launch">, context: Context): Promise<string> =>
        launch(command, context, { view, hands: this.#hands, permit: permitOf(context) }, env),
    };
    view.probe.changes.mark();
  }

  /** With no accessibility service it still opens: input and screenshots work, and element statements say why they do not. */
  static async open({ env = process.env, system: given }: DesktopSettings = {}): Promise<DesktopSurface> {
    const name = given ?? (await detectSystem(env));
    let surface: DesktopSurface | undefined;
    const changed = (): void => {
      if (!surface) return;
      surface.#view.mirror.changed();
      surface.#background.sawChange();
    };
    const emit = (event: SurfaceEvent): void => {
      if (surface) surface.#emit(event);
    };
    const system = await openSystem(name, env, {
      windowsChanged: changed,
      activeWindow: async () => surface && (await surface.#accessibility?.windows(false))?.find(({ active }) => active),
      escaped: () => emit({ kind: "stop", text: "a person pressed Esc" }),
      lost: () => emit({ kind: "closed", text: "the desktop session has ended" }),
    });
    let lack: string | undefined;
    const accessibility = await openAccessibility(name, env, changed).catch((error) => {
      lack = messageOf(error);
      return undefined;
    });
    surface = new DesktopSurface(
      system,
      accessibility,
      new DesktopView(system, new Desk(system, accessibility), lack),
      env,
    );
    return surface;
  }

  async act(on: Found, action: Action, permit: Permit): Promise<Outcome> {
    const outcome = await act({ view: this.#view, hands: this.#hands, permit }, on, action);
    this.#hands.forgetFocus();
    await this.#view.catchUp();
    this.#background.sawInput();
    return outcome;
  }

  input(events: RawInput[], permit: Permit): Promise<Outcome> {
    return this.#hands.input(events, permit).finally(() => this.#background.sawInput());
  }

  pointer(): Point | Promise<Point> {
    return this.#system.pointer();
  }

  async settle(what: Settling): Promise<void> {
    await this.#view.catchUp();
    if (what === "quiet") await this.#view.probe.changes.quiet(QUIET_MS, QUIET_LIMIT_MS);
  }

  capture(options: CaptureOptions): Promise<Picture> {
    return this.#camera.capture(options);
  }

  pixels(region: Box): Promise<Uint8Array> {
    return this.#camera.pixels(region);
  }

  onEvent(listener: (event: SurfaceEvent) => void): () => void {
    return this.#listeners.on(listener);
  }

  close(): Promise<void> {
    this.#background.cancel();
    this.#closed ??= this.#hands
      .idle()
      .then(() => this.#system.close())
      .finally(() => this.#accessibility?.close());
    return this.#closed;
  }

  #emit(event: SurfaceEvent): void {
    for (const listener of this.#listeners) listener(event);
  }
}
