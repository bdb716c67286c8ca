import { type Activity, CAUSE_MS, REQUEST_MS } from "../dom/activity.ts";

/**
 * Tells an `Activity` of the requests that our input begins. A page can see requests start only by wrapping `fetch`
 * and `XMLHttpRequest`, so they are wrapped while a request could be ours, and put back when none can.
 */
export class RequestWatch {
  readonly #activity: Activity;
  #restore: (() => void) | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(activity: Activity) {
    this.#activity = activity;
  }

  start(): void {
    this.#restore ??= this.#wrap();
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      if (this.#activity.caused) this.start();
      else this.stop();
    }, CAUSE_MS);
  }

  stop(): void {
    this.#restore?.();
    this.#restore = undefined;
  }

  #track(finished: () => Promise<unknown>): void {
    if (!this.#activity.caused) return;
    const end = (): void => {
      this.#activity.end(finished);
      this.start();
    };
    this.#activity.begin(finished, REQUEST_MS);
    finished().then(end, end);
  }

  #wrap(): () => void {
    const { fetch } = window;
    const xhr = XMLHttpRequest.prototype;
    const { send } = xhr;
    const track = this.#track.bind(this);
    const watchedFetch: typeof fetch = (...args) => {
      const response = fetch(...args);
      // A stream, such as a model's reply, has no end to wait for.
      track(() =>
        response.then((got) =>
          /json|html|xml/.test(got.headers.get("content-type") ?? "") ? got.clone().blob() : undefined,
        ),
      );
      return response;
    };
    function watchedSend(this: XMLHttpRequest, body?: Document | XMLHttpRequestBodyInit | null): void {
      track(() => new Promise((resolve) => this.addEventListener("loadend", resolve)));
      send.call(this, body);
    }
    window.fetch = watchedFetch;
    xhr.send = watchedSend;
    return (): void => {
      if (window.fetch === watchedFetch) window.fetch = fetch;
      if (xhr.send === watchedSend) xhr.send = send;
    };
  }
}
