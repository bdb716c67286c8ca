import { show } from "../../language/strings.ts";
import type { Context } from "../../runtime/context.ts";
import type { Sampler, Settings, Source } from "../source.ts";
import { changesOf } from "./changes.ts";

/** What is in front: a desktop's window, a browser's tab, or a page's route. */
export interface ActiveApp {
  /** Differs between two that are not the same. A new title alone is no news. */
  id: unknown;
  /** The program, or the site. */
  app: string;
  title: string;
  pid?: number;
  url?: string;
  tab?: number;
  /** The person has left the page for another tab. */
  hidden?: boolean;
}

const NONE = "no window is active";

function lineOf(active: ActiveApp | undefined): string {
  return active ? `${show(active.url ?? active.app)} ${show(active.title)}${active.hidden ? " hidden" : ""}` : NONE;
}

/** The `app` sensor. */
export function appSource(read: () => Promise<ActiveApp | undefined>): Source {
  return {
    start: (): Promise<Sampler> => changesOf(read, (active) => active?.id, lineOf),
    async query(_: Settings, { world, signal }: Context): Promise<unknown> {
      // That an app is hung is no reason not to name it.
      await world.surface.settle("requests", signal).catch(() => signal.throwIfAborted());
      const { id: _id, ...active } = (await read()) ?? {};
      return "app" in active ? active : NONE;
    },
  };
}
