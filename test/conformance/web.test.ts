import { describe } from "vitest";
import { useBrowserSurface, usePageSurface } from "../support/web-surfaces.ts";
import { conformance } from "./suite.ts";
import { webScene } from "./web-scene.ts";

describe.each([
  ["browser", useBrowserSurface],
  ["page", usePageSurface],
])("Chromium", (name, use) => {
  const web = use();
  conformance(name, {
    async open(scene, options) {
      const app = webScene(web.site, scene, web.head);
      return { ...app, ...(await web.visit(app.path, options)) };
    },
  });
});
