import { beforeAll, expect, test } from "vitest";
import { pageBus, SCRIPT_TAG } from "../conformance/web-scene.ts";
import { bundle, eventually } from "./chromium.ts";

/** Real React, Vue and Radix, judged by their own state. `web` has a `site`, and a `visit` that loads a URL. */
export function frameworkTests(web) {
  beforeAll(async () => {
    const { js } = await bundle("page/frameworks-app.jsx");
    web.site.add((_request, response) => response.end(js), "/frameworks.js");
  });
  async function open() {
    const path = web.site.add(
      `<meta charset="utf-8">${SCRIPT_TAG}<div id="r"></div><div id="v"></div><script src="/frameworks.js"></script>`,
    );
    await web.visit(web.site.origin + path);
    const { run } = await pageBus(web.site, path);
    return {
      errors: async (text) => (await run(text)).flatMap(({ error }) => error ?? []),
      state: (name) => eventually(() => web.site.evaluate(path, name)),
    };
  }

  test("React's controlled inputs change its state, and one that refuses a value fails", async () => {
    const { errors, state } = await open();
    expect(
      await errors(
        'fill react-name "Maß 你好" react-bio "a\\nb" react-day 2027-03-01 react-size 40 react-plan Pro react-news on; focus react-name; k end; k "!"',
      ),
    ).toEqual([]);
    await state("react").toEqual({
      name: "Maß 你好!",
      bio: "a\nb",
      day: "2027-03-01",
      size: "40",
      plan: "Pro",
      news: true,
      digits: "",
    });
    expect(await errors("fill react-digits abc")).toEqual([expect.stringContaining('not "abc"')]);
  });

  test("Vue's v-model changes its state", async () => {
    const { errors, state } = await open();
    expect(await errors("fill vue-name Ada vue-lazy late vue-age 36 vue-plan Pro vue-tag on vue-side on")).toEqual([]);
    await state("vue").toEqual({ name: "Ada", lazy: "late", age: 36, plan: "Pro", tags: ["red"], side: "left" });
  });

  test("Radix menus, submenus, selects and dialogs change the app's state", async () => {
    const { errors, state } = await open();
    expect(await errors("click More; click Archive")).toEqual([]);
    await state("react.menu").toBe("archive");
    expect(await errors('click More; click "Move to"; click Inbox')).toEqual([]);
    await state("react.menu").toBe("inbox");
    expect(await errors("click Edit; select Fruit Plum; fill Gift on; click Finish")).toEqual([]);
    await state("react").toMatchObject({ fruit: "Plum", gift: true, open: false });
    expect(await errors("click Edit; wf Order; k esc; wf !Order")).toEqual([]);
  });
}
