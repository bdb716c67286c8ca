import type { Point } from "../../elements/geometry.ts";
import type { Context } from "../../runtime/context.ts";
import type { Reading, Sampler, Settings, Source, Watch } from "../source.ts";
import type { Observer, Pointing } from "./person.ts";

/** A press and a release further apart than this are a drag. */
const DRAG_PX = 5;
const IDLE_MS = 1000;

function at({ x, y }: Point): string {
  return `@${Math.round(x)},${Math.round(y)}`;
}

function signed(value: number): string {
  return `${value < 0 ? "" : "+"}${value}`;
}

/** Clicks, drags and the wheel, and in `pos` the position too. */
function events(positions: boolean, report: Watch["report"]): (pointing: Pointing) => void {
  const presses = new Map<string, Point>();
  return (pointing) => {
    if (pointing.kind === "wheel") report({ text: `scroll ${pointing.way} ${at(pointing)}` });
    else if (pointing.kind === "move") positions && report({ state: "position", text: at(pointing) });
    else if (pointing.down) presses.set(pointing.button, pointing);
    else {
      const from = presses.get(pointing.button);
      if (!presses.delete(pointing.button) || !from) return;
      const button = pointing.button === "left" ? "" : ` ${pointing.button}`;
      const dragged = Math.hypot(pointing.x - from.x, pointing.y - from.y) > DRAG_PX;
      report({ text: dragged ? `drag${button} ${at(from)} to ${at(pointing)}` : `click${button} ${at(from)}` });
    }
  };
}

/** The `mouse` sensor. `delta` and `moved` sum up the time since they were last asked, however long that is. */
export function mouseSource(observe: Observer<Pointing>): Source {
  return {
    async start({ mode }: Settings, { world: { clock }, report, signal }: Watch): Promise<Sampler | undefined> {
      if (mode === "event" || mode === "pos") return void (await observe(events(mode === "pos", report), signal));
      let sum: Point | undefined;
      let movedAt: number | undefined;
      await observe((pointing) => {
        const { x, y } = pointing.kind === "move" ? pointing.by : { x: 0, y: 0 };
        sum = { x: (sum?.x ?? 0) + x, y: (sum?.y ?? 0) + y };
        movedAt = clock.now();
      }, signal);
      return async (): Promise<Reading[]> => {
        const moved = sum;
        sum = undefined;
        const [x = 0, y = 0] = moved ? [moved.x, moved.y].map(Math.round) : [];
        if (mode === "delta") return x || y ? [{ text: `${signed(x)} ${signed(y)}` }] : [];
        if (movedAt === undefined) return [];
        return [{ state: "activity", text: moved || clock.now() - movedAt < IDLE_MS ? "moved" : "idle" }];
      };
    },
    query: (_: Settings, { world }: Context): unknown => world.surface.pointer(),
  };
}
