import type { MouseButton } from "../language/commands.ts";

/** Linux's numbers for the mouse buttons, which Wayland compositors take. */
export const BUTTON_CODES: Record<MouseButton, number> = { left: 0x110, right: 0x111, middle: 0x112 };
