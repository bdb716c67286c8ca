import type { Point } from "../elements/geometry.ts";
import { sleepUntil, systemClock } from "../runtime/clock.ts";

const ARROW = "M1.5 1.5l6.7 18.2 3.1-7.6 7.7-3.2z";
const COLOUR = "var(--clx-accent,#5b4fe0)";
/** How long the cursor stays after its last move. */
const LINGER_MS = 1600;

function svg(tag: string, attributes: Record<string, string>): SVGElement {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

/** In a hidden tab nobody is watching, and timers are throttled. */
function isStill(): boolean {
  return document.hidden || matchMedia("(prefers-reduced-motion: reduce)").matches;
}

/** Shows a person where our input goes. It is built and styled through the DOM, which a strict CSP allows. */
export class VirtualCursor {
  readonly #element = document.createElement("div");
  readonly #ripple = document.createElement("div");
  #at: Point = { x: innerWidth / 2, y: innerHeight / 2 };
  #fade: Animation | undefined;

  constructor() {
    const arrow = svg("svg", { width: "22", height: "22", stroke: "#fff", "stroke-width": "1.5" });
    arrow.append(svg("path", { d: ARROW, "stroke-linejoin": "round" }));
    arrow.style.cssText = `position:absolute;inset:-2px;max-width:none;pointer-events:none;fill:#1a1b25;filter:drop-shadow(0 2px 3px #0006)`;
    this.#ripple.style.cssText = `all:unset;position:absolute;inset:-22px;border-radius:50%;opacity:0;background:${COLOUR}`;
    const element = Object.assign(this.#element, { popover: "manual", role: "presentation", ariaHidden: "true" });
    Object.assign(element.dataset, { actionIgnore: "", clxCursor: "" });
    element.style.cssText = "all:initial;position:fixed;top:0;left:0;width:0;height:0;pointer-events:none";
    element.append(this.#ripple, arrow);
  }

  /** Resolves when it has arrived. Without a `speed`, it is there at once. */
  async moveTo(to: Point, speed?: number, signal: AbortSignal = new AbortController().signal): Promise<void> {
    const distance = Math.hypot(to.x - this.#at.x, to.y - this.#at.y);
    const duration = speed && distance > 2 && !isStill() ? Math.min(420, 120 + distance / 3) / speed : 0;
    const translate = [this.#at, to].map(({ x, y }) => `${x}px ${y}px`);
    this.#at = to;
    this.#element.style.translate = translate[1] as string;
    this.raise(duration);
    if (!duration) return;
    const glide = this.#element.animate({ translate }, { duration, easing: "cubic-bezier(.3,0,.15,1)" });
    await sleepUntil(systemClock, systemClock.now() + duration, signal).finally(() => glide.cancel());
  }

  ripple(): void {
    if (!isStill()) this.#ripple.animate({ scale: [0.2, 1], opacity: [0.5, 0] }, { duration: 500, easing: "ease-out" });
  }

  /** Puts it over everything. The top layer is ordered by time, so only showing it again lifts it over a new dialog. */
  raise(busyMs: number = 0): void {
    const element = this.#element;
    if (element.isConnected) element.togglePopover(false);
    else document.body.append(element);
    element.showPopover();
    this.#fade?.cancel();
    this.#fade = element.animate({ opacity: [1, 0] }, { delay: busyMs + LINGER_MS, duration: isStill() ? 0 : 300 });
    this.#fade.onfinish = (): void => element.remove();
  }

  remove(): void {
    this.#element.remove();
  }
}
