import { afterAll, beforeAll } from "vitest";
import { DesktopSurface } from "../../../src/desktop/desktop-surface.ts";
import type { SystemName } from "../../../src/desktop/window-system.ts";
import { localBus } from "../../conformance/local-bus.ts";
import type { App, Rig } from "../../conformance/scene.ts";
import { SceneApp } from "./scene-app.ts";
import { type Session, until } from "./session.ts";

export interface Stage {
  session: Session;
  app: SceneApp;
  surface: DesktopSurface;
}

/** A session with the scene's app and the surface on it, for the tests of one file or group. */
export function useStage(start: () => Promise<Session>, system?: SystemName): Stage {
  const stage = {} as Stage;
  beforeAll(async () => {
    stage.session = await start();
    stage.surface = await DesktopSurface.open({ env: stage.session.env, system });
    stage.app = new SceneApp(stage.session);
  });
  afterAll(async () => {
    await stage.surface?.close();
    await stage.session?.close();
  });
  return stage;
}

/** Mutter draws a new window growing into place, for as long as the machine takes, and tells nobody when that ends. */
export async function drawnInPlace({ app, surface }: Stage): Promise<void> {
  let x = 1270;
  await until("the window to be in place", async () => {
    x = x === 1270 ? 1271 : 1270;
    await surface.input([{ kind: "move", x, y: 790 }], { danger: [] });
    return /^127[01],790$/.test(`${await app.ask("log", "pointer")}`);
  });
}

/** Desktop apps have one kind of id, and no mark for danger. */
export function sceneRig(stage: Stage, fullscreen = false): Rig {
  let last: Pick<App, "observe"> | undefined;
  return {
    lacks: ["ids", "danger"],
    async open(scene, options) {
      const { app, surface } = stage;
      // This waits for the release of a key that the last test tapped.
      await last?.observe();
      await app.open(scene, { fullscreen });
      if (fullscreen) await drawnInPlace(stage);
      const bound = Object.entries(options?.secrets ?? {}).map(([name, value]) => [name, { value, origin: "scene" }]);
      const bus = localBus(surface, { ...options, secrets: Object.fromEntries(bound) });
      last = bus;
      await bus.run('wf window "Scene" 20s');
      return {
        ...bus,
        clicks: () => app.clicks(),
        value: (key) => app.value(key),
        change: (...changes) => app.ask("change", changes),
      };
    },
  };
}
