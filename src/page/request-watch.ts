import { type Activity, CAUSE_MS, REQUEST_MS } from "../dom/activity.ts";

/**
 * Tells an `Activity` of the requests that our input begins. A page can see requests start only by wrapping `fetch`
 * and `XMLHttpRequest`, so they are wrapped while a request could be ours, and put back when none can.
 */
export class RequestWatch {
  readonly #activity: Activity;
  #restore: (() => void) | undefined;
  /** How many of our requests have their headers and not yet their whole body. */
  #reading = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(activity: Activity) {
    this.#activity = activity;
  }

  /** Whether a request that starts now is our input's doing. */
  get #open(): boolean {
    return this.#activity.caused || (this.#reading > 0 && !this.#activity.idle);
  }

  start(): void {
    this.#restore ??= this.#wrap();
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      if (this.#open) this.start();
      else this.stop();
    }, CAUSE_MS);
  }

  stop(): void {
    this.#restore?.();
    this.#restore = undefined;
  }

  /** The app may read a body, and ask for more, before we hear that it has ended. So its headers open the window. */
  #track<T>(headers: Promise<T>, body: (got: T) => unknown): void {
    if (!this.#open) return;
    const read = async (got: T): Promise<void> => {
      this.#reading++;
      this.start();
      try {
        await body(got);
      } finally {
        this.#reading--;
      }
    };
    const end = (): void => {
      this.#activity.end(headers);
      this.start();
    };
    this.#activity.begin(headers, REQUEST_MS);
    headers.then(read).then(end, end);
  }

  #wrap(): () => void {
    const { fetch } = window;
    const xhr = XMLHttpRequest.prototype;
    const { send } = xhr;
    const track = this.#track.bind(this);
    const watchedFetch: typeof fetch = (...args) => {
      const response = fetch(...args);
      // A stream, such as a model's reply, has no end to wait for.
      track(response, (got) => /json|html|xml/.test(got.headers.get("content-type") ?? "") && got.clone().blob());
      return response;
    };
    function watchedSend(this: XMLHttpRequest, body?: Document | XMLHttpRequestBodyInit | null): void {
      const event = (type: string): Promise<unknown> => new Promise((resolve) => this.addEventListener(type, resolve));
      const ended = event("loadend");
      track(Promise.race([event("readystatechange"), ended]), () => ended);
      send.call(this, body);
    }
    // Nothing more should be done to a page that is leaving. It may stay after all, as for a download.
    const leaving = (): void => this.#activity.begin(leaving, REQUEST_MS, true);
    addEventListener("beforeunload", leaving);
    window.fetch = watchedFetch;
    xhr.send = watchedSend;
    return (): void => {
      removeEventListener("beforeunload", leaving);
      if (window.fetch === watchedFetch) window.fetch = fetch;
      if (xhr.send === watchedSend) xhr.send = send;
    };
  }
}
