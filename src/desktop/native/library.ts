import { messageOf, SetupError } from "../../runtime/errors.ts";

export type Xa11y = typeof import("@crowecawcaw/xa11y");

const GRANT =
  "In System Settings > Privacy & Security, give the app that runs this both Accessibility and Screen & System Audio Recording, and then restart it";

/** What to do about a missing permission, or else the error as it is. */
export function explained(error: unknown): unknown {
  const denied =
    error instanceof Error &&
    /PermissionDenied|AccessibilityNotEnabled/.test(`${error.name} ${error.constructor.name}`);
  return denied
    ? new SetupError(
        `The system refused (${error.message}). ${process.platform === "darwin" ? GRANT : "Run this as the desktop's own user"}`,
      )
    : error;
}

export function loadXa11y(): Promise<Xa11y> {
  return import("@crowecawcaw/xa11y").then(
    (module) => (module as { default?: Xa11y }).default ?? module,
    (error) => {
      throw new SetupError(
        `The desktop library did not load (${messageOf(error).split("\n")[0]}). Run: npm install @crowecawcaw/xa11y`,
      );
    },
  );
}
