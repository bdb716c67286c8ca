import type { Box } from "../elements/geometry.ts";
import type { Resolved } from "../language/commands.ts";
import type { Context, Handlers } from "../runtime/context.ts";
import { CommandError } from "../runtime/errors.ts";

/** Wide enough to read ordinary text off. */
const LEGIBLE_PX = 1280;

function unsupported(what: string, { world }: Context): CommandError {
  return new CommandError("unsupported", `${what} is not available on the ${world.surface.kind} surface`);
}

/** `?`, and the settings of `S` that shape its readings. Each bus has its own. */
export function senseHandlers(): Handlers {
  const screen: { size: number; region?: Box } = { size: LEGIBLE_PX };

  async function query({ sensor, mode }: Resolved<"?">, context: Context): Promise<unknown> {
    const { surface, held } = context.world;
    if (sensor === "time") return new Date().toISOString();
    if (sensor === "key") return held.ids.flatMap((id) => (id.startsWith("key ") ? [id.slice(4)] : []));
    if (sensor === "mouse") return surface.pointer();
    if ((sensor === "console" || sensor === "net") && surface.logs) {
      await surface.settle("quiet", context.signal);
      return surface.logs.read(sensor).join("\n") || "(nothing new)";
    }
    if (sensor !== "screen" || !surface.capture || (mode && mode !== "image"))
      throw unsupported(`? ${sensor} ${mode ?? ""}`.trim(), context);
    await surface.settle("requests", context.signal);
    return surface.capture(screen);
  }

  function set({ sensor, state, mode, fps, res, region }: Resolved<"S">, context: Context): void {
    const { logs } = context.world.surface;
    if (sensor === "all" && state === "off") logs?.watched.clear();
    if ((sensor === "console" || sensor === "net") && logs) {
      logs.watched[state === "on" ? "add" : "delete"](sensor);
      return;
    }
    // No other sensor reports by itself, so each is already off.
    if (state !== "off" && (sensor !== "screen" || state || mode || fps))
      throw unsupported(`a running ${sensor} sensor`, context);
    const [x = 0, y = 0, width = 0, height = 0] = region ?? [];
    if (region) screen.region = { x, y, width, height };
    if (res) screen.size = res;
  }

  return { "?": query, S: set };
}
