/** Makes an object pass `instanceof` for one of the browser's classes. Its fields hide the class's own, which would throw. */
export function posing<T extends object>(type: { prototype: T } | undefined, fields: object, base: object = {}): T {
  Object.defineProperties(base, Object.getOwnPropertyDescriptors(fields));
  return (type ? Object.setPrototypeOf(base, type.prototype) : base) as T;
}

/** An event target that poses as one of the browser's, with an `on…` property for each of these events. */
export function posingTarget<T extends object>(
  type: { prototype: T } | undefined,
  fields: object,
  events: string[],
  listenedTo?: (event: string, listening: boolean) => void,
): T {
  const target = new EventTarget();
  for (const event of events) {
    let handler: EventListener | null = null;
    const call = (fired: Event): unknown => handler?.call(target, fired);
    Object.defineProperty(target, `on${event}`, {
      get: () => handler,
      set(value: unknown): void {
        handler = typeof value === "function" ? (value as EventListener) : null;
        target[handler ? "addEventListener" : "removeEventListener"](event, call);
      },
    });
  }
  const listeners = new Map(events.map((event) => [event, new Set<unknown>()]));
  for (const [method, change] of [
    ["addEventListener", "add"],
    ["removeEventListener", "delete"],
  ] as const)
    target[method] = (...args: Parameters<EventTarget["addEventListener"]>): void => {
      const [event, listener] = args;
      EventTarget.prototype[method].apply(target, args);
      listeners.get(event)?.[change](listener);
      listenedTo?.(event, !!listeners.get(event)?.size);
    };
  return posing(type, fields, target);
}
