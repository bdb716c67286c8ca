import type { Line } from "../elements/queries.ts";
import { CommandError } from "../runtime/errors.ts";
import type { Surface } from "../runtime/surface.ts";

function noScreen(): never {
  throw new CommandError("unsupported", "there are only devices here, and no screen. Add --url URL or --desktop");
}

/** What a bus has for a surface when it only plays devices. */
export function emptySurface(): Surface {
  return {
    kind: "devices",
    handlers: {},
    lacks: "click fill select submit hover focus drag upload scroll look read wf wait_for expect k m".split(" "),
    find: noScreen,
    until: noScreen,
    act: noScreen,
    input: noScreen,
    pointer: noScreen,
    list: async (): Promise<Line[]> => [],
    settle: async (): Promise<void> => {},
    onEvent: () => (): void => {},
    close: async (): Promise<void> => {},
  };
}
