import { DomSurface } from "../dom/dom-surface.ts";
import type { DomOptions } from "../dom/dom-tree.ts";
import type { Verdict } from "../dom/guard.ts";
import { closest, DANGEROUS, IGNORED } from "../dom/nodes.ts";
import type { Resolved } from "../language/commands.ts";
import { show } from "../language/strings.ts";
import { sleepUntil } from "../runtime/clock.ts";
import type { Context, Handlers } from "../runtime/context.ts";
import { CommandError } from "../runtime/errors.ts";
import type { Outcome, Surface } from "../runtime/surface.ts";
import { delivering, permitOf } from "../runtime/targeting.ts";
import { PageHost } from "./page-host.ts";
import { RequestWatch } from "./request-watch.ts";

export type PageOptions = Pick<DomOptions, "secretFields">;

/** How long the page has to move, or to unload, before a navigation counts as not having happened. */
const NAVIGATION_MS = 10_000;
const NAVIGATION_POLL_MS = 10;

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
    navigate: (command: Resolved<"navigate">, context: Context): Promise<void> => this.#navigate(command.path, context),
    back: (_command: unknown, context: Context): Promise<void> => this.#move(() => history.back(), context),
  };
  readonly #requests = new RequestWatch(this.host.activity);

  constructor(options: PageOptions = {}) {
    super(new PageHost(options));
  }

  get home(): string | undefined {
    return globalThis.location?.origin;
  }

  onEvent(): () => void {
    return (): void => {};
  }

  async close(): Promise<void> {
    this.#requests.stop();
  }

  protected async upload(): Promise<Outcome> {
    throw new CommandError("unsupported", "a page cannot read files to upload");
  }

  protected override deliver(...[delivery, work]: Parameters<DomSurface["deliver"]>): Promise<Verdict> {
    return super.deliver(delivery, (frame, armed) => {
      this.#requests.start();
      return work(frame, armed);
    });
  }

  async #navigate(path: string, context: Context): Promise<void> {
    const url = URL.canParse(path, location.href) ? new URL(path, location.href) : undefined;
    // A path such as /.//host is on this origin as a URL, but a router would read it as another site's.
    if (url?.origin !== location.origin || url.protocol !== location.protocol || url.pathname.startsWith("//")) {
      throw new CommandError("refused", `navigate stays on ${location.origin}, and ${show(path)} is not there`);
    }
    if (url.href === location.href) return;
    await this.#move(() => (this.router ? this.router(url.pathname + url.search + url.hash) : follow(url)), context);
    if (location.href !== url.href) context.note(`the app went to ${show(location.pathname + location.search)}`);
  }

  async #move(go: () => unknown, context: Context): Promise<void> {
    const { clock } = context.world;
    const from = location.href;
    const deadline = clock.now() + NAVIGATION_MS;
    await delivering(context, () => this.deliver({ permit: permitOf(context) }, go));
    while (location.href === from) {
      if (clock.now() > deadline) throw new CommandError("failed", `the page is still at ${show(location.pathname)}`);
      await sleepUntil(clock, clock.now() + NAVIGATION_POLL_MS, context.signal);
    }
    this.host.activity.expectDrawing();
  }
}
