import { dangersOf } from "../dom/danger.ts";
import { DomSurface } from "../dom/dom-surface.ts";
import type { DomTree } from "../dom/dom-tree.ts";
import type { Verdict } from "../dom/guard.ts";
import { closest, DANGEROUS, IGNORED, parentOf } from "../dom/nodes.ts";
import type { Found, Problem } from "../elements/queries.ts";
import type { Resolved } from "../language/commands.ts";
import { show } from "../language/strings.ts";
import { sleepUntil, systemClock, unlessAborted, within } from "../runtime/clock.ts";
import type { Context, Handlers } from "../runtime/context.ts";
import { CommandError, orThrow } from "../runtime/errors.ts";
import type { Action, Outcome, Permit, RawInput, Surface } from "../runtime/surface.ts";
import { delivering, permitOf } from "../runtime/targeting.ts";
import { VirtualCursor } from "./cursor.ts";
import { PageHost, type PageOptions } from "./page-host.ts";
import { RequestWatch } from "./request-watch.ts";

/** How long the page has to move, or to unload, before a navigation counts as not having happened. */
const NAVIGATION_MS = 10_000;
const NAVIGATION_POLL_MS = 10;
/** The longest that a router is given to draw, for a page that is never idle. */
const ROUTE_MS = 2000;
/** How long a target has to be ready again, once the cursor has reached it. */
const REFIND_MS = 1500;
/** Dangerous only in the hands of a model or another process, such as the field that says where the model is. */
const UNTRUSTED_ONLY = "untrusted";

/** A router takes over a click on its link, where loading the address would end this script with its page. */
function follow(url: URL): void {
  const plain = (link: HTMLAnchorElement): boolean =>
    !link.target && !link.hasAttribute("download") && !closest(link, `${IGNORED},${DANGEROUS}`);
  const link = [...document.querySelectorAll("a")].find((each) => each.href === url.href && plain(each));
  if (link) link.click();
  else location.assign(url);
}

/** The page that this code runs in, operated through the DOM. */
export class PageSurface extends DomSurface implements Surface {
  readonly kind = "page";
  readonly lacks: string[] = ["upload"];
  /** The app's router. `navigate` gives it a path on this origin. */
  router: ((path: string) => unknown) | undefined;
  readonly handlers: Handlers = {
    navigate: (command: Resolved<"navigate">, context: Context): Promise<void> => this.#navigate(command, context),
    back: (_command: unknown, context: Context): Promise<void> => this.#move(() => history.back(), context),
  };
  readonly #requests: RequestWatch;
  declare protected readonly host: PageHost;
  readonly #trusted: () => boolean;
  #cursor: VirtualCursor | undefined;

  /** `trusted` says whether all that is running now comes from the app or the person. */
  constructor(options: PageOptions = {}, trusted: () => boolean = (): boolean => false) {
    super(new PageHost(options));
    this.#trusted = trusted;
    this.#requests = new RequestWatch(this.host.activity);
  }

  get options(): PageOptions {
    return this.host.options;
  }

  /** The document's tree, and those of the frames that can be seen. */
  get trees(): DomTree[] {
    const trees = this.host.agents.map(({ tree }) => tree);
    return trees.filter(({ document }, index) => !index || document.defaultView?.frameElement?.checkVisibility());
  }

  /** Whether our last input has begun to take the page elsewhere. */
  get navigating(): boolean {
    return this.host.activity.navigating;
  }

  get home(): string | undefined {
    return globalThis.location?.origin;
  }

  onEvent(): () => void {
    return (): void => {};
  }

  async close(): Promise<void> {
    this.#requests.stop();
    this.#cursor?.remove();
  }

  override async find(...query: Parameters<DomSurface["find"]>): Promise<Found | Problem> {
    const found = await super.find(...query);
    if ("problem" in found) return found;
    // Refused now, so that nobody is asked to confirm what cannot be done.
    if (query[1] !== "show" && this.options.taggedOnly && !query[3]?.glance) this.host.vet(this.host.elementOf(found));
    return this.#waived(found) ? { ...found, facts: { ...found.facts, danger: false } } : found;
  }

  override async act(found: Found, action: Action, permit: Permit): Promise<Outcome> {
    const { host } = this;
    const cursor = this.#cursorFor(permit);
    let on = found;
    if (action.kind !== "scroll" && this.options.taggedOnly) host.vet(host.elementOf(on));
    if (cursor && on.point && /click|fill|hover/.test(action.kind)) {
      await cursor.moveTo(on.point, permit.speed, permit.signal);
      // The page has had time to change.
      const again = (signal: AbortSignal): Promise<Found | Problem> =>
        super.find({ pin: { ...found.pin, shared: false } }, action.kind as "click", signal);
      on = orThrow(await within(systemClock, systemClock.now() + REFIND_MS, permit.signal as AbortSignal, again));
      if (on.point) await cursor.moveTo(on.point);
      if (action.kind === "click") cursor.ripple();
    }
    // A danger that is false, and not absent, is one that `find` waived.
    const waived = found.facts.danger === false && permit.danger !== "all";
    host.filling = action.kind === "fill";
    try {
      return await super.act(on, action, waived ? { ...permit, danger: [on] } : permit);
    } finally {
      host.filling = false;
      if (found.point && action.kind === "click") cursor?.raise();
    }
  }

  override async input(events: RawInput[], permit: Permit): Promise<Outcome> {
    // No search has come before a press, so a frame in a new shadow root would have no guard.
    if (events.some((event) => "down" in event && event.down)) void this.host.agents.map(({ tree }) => tree.roots);
    const outcome = await super.input(events, permit);
    const cursor = events.some(({ kind }) => kind === "move" || kind === "button") && this.#cursorFor(permit);
    if (!cursor) return outcome;
    // Device verbs keep their own time, so the cursor follows them and never holds them up.
    await cursor.moveTo(this.pointer());
    if (events.some((event) => event.kind === "button" && event.down)) cursor.ripple();
    return outcome;
  }

  protected async upload(): Promise<Outcome> {
    throw new CommandError("unsupported", "a page cannot read files to upload");
  }

  protected override deliver(...[delivery, work]: Parameters<DomSurface["deliver"]>): Promise<Verdict> {
    const from = location.href;
    return super
      .deliver(delivery, (frame, armed) => {
        this.#requests.start();
        return work(frame, armed);
      })
      .finally(() => {
        this.host.hands.noteFocus();
        if (location.href !== from) this.#awaitRoute();
      });
  }

  /** A router changes the address at once, but may draw the route over many tasks, which leave no idle time till done. */
  #awaitRoute(): void {
    const { activity } = this.host;
    const drawn = (): void => activity.end(drawn);
    activity.begin(drawn, ROUTE_MS, true);
    (window.requestIdleCallback ?? setTimeout)(drawn);
  }

  #cursorFor({ speed }: Permit): VirtualCursor | undefined {
    if (!speed || !this.options.cursor) return undefined;
    this.#cursor ??= new VirtualCursor();
    return this.#cursor;
  }

  #waived(found: Found): boolean {
    const element = found.facts.danger && this.#trusted() ? this.host.elementOf(found) : undefined;
    return (
      element?.dataset.actionDanger === UNTRUSTED_ONLY &&
      element.ownerDocument === document &&
      dangersOf(element).length === 1 &&
      !closest(parentOf(element), DANGEROUS)
    );
  }

  async #navigate({ path, timeout }: Resolved<"navigate">, context: Context): Promise<void> {
    const url = URL.canParse(path, location.href) ? new URL(path, location.href) : undefined;
    // A path such as /.//host is on this origin as a URL, but a router would read it as another site's.
    if (url?.origin !== location.origin || url.protocol !== location.protocol || url.pathname.startsWith("//")) {
      throw new CommandError("refused", `navigate stays on ${location.origin}, and ${show(path)} is not there`);
    }
    if (url.href === location.href) return;
    await this.#move(
      () => (this.router ? this.router(url.pathname + url.search + url.hash) : follow(url)),
      context,
      timeout,
    );
    if (location.href !== url.href) context.note(`the app went to ${show(location.pathname + location.search)}`);
  }

  async #move(go: () => unknown, context: Context, limit: number = NAVIGATION_MS): Promise<void> {
    const { clock } = context.world;
    const from = location.href;
    const deadline = clock.now() + (limit || Infinity);
    let going: unknown;
    // A router may take long, and the guard must not stay up against the person's own input meanwhile.
    const begin = (): void => {
      going = go();
    };
    await delivering(context, () => this.deliver({ permit: permitOf(context) }, begin));
    await unlessAborted(going, context.signal);
    while (location.href === from) {
      if (clock.now() > deadline) throw new CommandError("failed", `the page is still at ${show(location.pathname)}`);
      await sleepUntil(clock, clock.now() + NAVIGATION_POLL_MS, context.signal);
    }
    this.#awaitRoute();
  }
}
