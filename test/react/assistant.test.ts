import { createElement } from "react";
import { renderToString } from "react-dom/server";
import { beforeAll, describe, expect, test } from "vitest";
import { createModelHandler } from "../../src/entries/server.ts";
import { block } from "../agent/scripted.ts";
import { reply, say } from "../console/console.ts";
import { bundle, eventually, useChromium } from "../page/chromium.ts";
import { App } from "./app.jsx";
import { gate, toNode } from "./endpoint.ts";

const web = useChromium();
const html = (props, markup = "") =>
  `<meta charset="utf-8"><div id="root">${markup}</div><script>props = ${props}</script><script src="/app.js"></script>`;
beforeAll(async () => {
  const { js } = await bundle("react/main.jsx");
  web.site.add((_request, response) => response.end(js), "/app.js");
});

/** The app, with a model behind its own endpoint. A reply is text, or a list of texts and promises to wait for. */
async function open(replies, { props = "", authorize = () => true, usage } = {}) {
  const requests = [];
  async function* model(request) {
    for (const part of [replies[requests.push(request) - 1]].flat()) typeof part === "string" ? yield part : await part;
    if (usage) yield { type: "usage", ...usage };
  }
  const endpoint = web.site.add(toNode(createModelHandler({ model, authorize })));
  const source = html(`{ endpoint: "${endpoint}", ${props.replace("URL", `"${endpoint}"`)} }`);
  const page = await web.visit(web.site.add(source));
  return { page, requests, source, count: () => page.innerText("#count") };
}

test("it acts while the reply streams, shows each statement's status, and gives the focus back", async () => {
  const [first, second] = [gate(), gate()];
  const { page, requests, count } = await open([
    ["On **it**.\n```action\nclick add-one\n", first, 'bump\nwf "Count 3" 0\n', second, 'done "Three."\n```'],
  ]);
  const statuses = () => page.locator(".clx-actions li").evaluateAll((all) => all.map((li) => li.dataset.status));
  await say(page, "Count to three");
  await eventually(count).toBe("Count 1");
  expect(await page.innerText(".clx-markdown strong")).toBe("it");
  first.open();
  await eventually(statuses).toEqual(["ok", "ok", "running"]);
  await page.getByText("Add", { exact: true }).dispatchEvent("click");
  second.open();
  expect(await reply(page)).toMatch(/Ran 3 actions.*Three\.$/s);
  expect(requests).toHaveLength(1);
  expect(requests[0].system.match(/bump \[T\] \[V…\]: add one to the count/g)).toHaveLength(1);
  expect(requests[0].messages[0].content).toMatch(/^Count to three\n\nScreen:\n.*add-one btn "Add"/s);
  expect(requests[0].messages[0].content).not.toMatch(/UI Control|assistant-clear/);
  await eventually(() => page.evaluate("document.activeElement.ariaLabel")).toBe("Message");
});

test("an invented id gets the nearest real one and another turn, and the false claim after it is never shown", async () => {
  const { page, requests, count } = await open([
    `${block("click add-on 20ms\nfill Password hunter2")}All done!`,
    block('click add-one\ndone "Added."'),
  ]);
  await say(page, "Add one");
  const text = await reply(page);
  expect(text).toMatch(/Ran 0 actions, 1 failed, 1 not run.*Ran 1 action\b.*Added\./s);
  expect(text).not.toMatch(/All done|hunter2/);
  expect(requests[1].messages.at(-1).content).toContain("nearest: add-one");
  expect(await count()).toBe("Count 1");
});

test.each(["Stop", "Escape", "UI Control"])("%s ends the request, and drops the unfinished statement", async (how) => {
  const { page, requests, count } = await open([["```action\nclick add-one\nclick add-one", gate()], "Hello."]);
  await say(page, "Go");
  await eventually(count).toBe("Count 1");
  await (how === "Escape"
    ? page.getByLabel("Message").press(how)
    : page
        .locator(".clx-composer")
        .getByRole(how === "Stop" ? "button" : "switch")
        .click());
  expect(await reply(page)).toMatch(/Ran 1 action.*Stopped\.$/s);
  await eventually(() => requests[0].signal.aborted).toBe(true);
  await say(page, "Hi");
  expect(await reply(page)).toContain("Hello.");
  expect(await count()).toBe("Count 1");
});

test("with UI Control off, the model sees nothing of the page and nothing runs", async () => {
  const { page, requests, count } = await open(["Seen.", `Sure.\n${block("click add-one")}`]);
  await say(page, "Look");
  await reply(page);
  await page.getByRole("switch").click();
  await say(page, "Add one");
  expect(await reply(page)).toMatch(/Sure\..*not run: UI Control is off/s);
  expect(requests[1].messages.map(({ content }) => content)).toEqual(["Look", "Seen.", "Add one"]);
  expect(await count()).toBe("Count 0");
});

test("model text never becomes HTML, and loads nothing", async () => {
  const leak = `${web.site.other}/leak`;
  const { page } = await open([
    `<img src="${leak}" onerror="log.push(1)">\n\n<script>log.push(2)</script>\n\n![chart](${leak}) <b>bold</b> [a](javascript:log.push(3)) [b](https://example.com/)
![ref][r]\n\n[r]: ${leak}\n\n| a < b |\n|---|\n| \`<i>\` |\n\n- [x] R&amp;D`,
  ]);
  await say(page, "<u>Hi</u>");
  expect(await reply(page)).toMatch(/<img src=.*<script>.*\[image: chart\] <b>bold<\/b> a b.*a < b.*<i>.*☑ R&D/s);
  expect(await page.locator("[role=log] :is(img, script, b, i, u)").count()).toBe(0);
  expect(await page.locator("[role=log] a").evaluateAll((all) => all.map((link) => link.href))).toEqual([
    "https://example.com/",
  ]);
  expect(web.site.requests.filter((line) => line.includes("leak"))).toEqual([]);
});

test("the badge counts tokens and turns amber, old messages are trimmed to fit, and Clear starts afresh", async () => {
  const { page, requests } = await open(["Ok.", "word ".repeat(900), "Fine.", "New."], {
    props: "defaults: { contextTokens: 1600 }",
  });
  const badge = page.locator(".clx-badge");
  const colour = () => badge.evaluate((element) => getComputedStyle(element).color);
  for (const text of ["One", "Two"]) {
    await say(page, text);
    await reply(page);
    expect(await badge.innerText()).toMatch(/^\d+ \/ 1600/);
    expect((await colour()) === "rgb(138, 75, 0)").toBe(text === "Two");
  }
  await say(page, "Three");
  await reply(page);
  expect(JSON.stringify(requests[2].messages)).not.toContain("word word");
  await page.getByLabel("Clear the conversation").click();
  await say(page, "Four");
  await reply(page);
  expect([requests[3].messages.length, await page.locator(".clx-message").count()]).toEqual([1, 2]);
});

test("the endpoint gets the app's headers and fetch, and a refusal is explained", async () => {
  const props =
    'endpoint: { url: URL, headers: async () => ({ authorization: window.token }), fetch: (...args) => (log.push("sent"), fetch(...args)) }';
  const { page } = await open(["Welcome."], {
    props,
    authorize: (request) => request.headers.get("authorization") === "good",
  });
  await say(page, "Hi");
  expect(await reply(page)).toContain("Sign in again");
  await page.evaluate('token = "good"');
  await say(page, "Hi");
  expect(await reply(page)).toContain("Welcome.");
  expect(await page.evaluate("log")).toEqual(["sent", "sent"]);
});

test("a server that silently cuts the prompt gets a warning that names the setting", async () => {
  const { page } = await open([["Hello."]], { usage: { inputTokens: 60 } });
  await say(page, "word ".repeat(3000));
  expect(await reply(page)).toMatch(/Warning: .*context/s);
});

describe("it survives the navigation that it causes", () => {
  test("when that remounts the provider", async () => {
    const { page, count } = await open([block("navigate /next"), block('click add-one\ndone "There."')], {
      props: "remounts: true",
    });
    await say(page, "Go on");
    expect(await reply(page)).toMatch(/There\.$/);
    expect(await count()).toBe("Count 1");
  });

  test("when that loads a new page, and leaves nothing in storage", async () => {
    const { page, requests, source, count } = await open([
      block("try click nothing 1ms\nnavigate /loaded\nclick add-one"),
      block('click add-one\ndone "There."'),
    ]);
    web.site.add(source, "/loaded");
    await say(page, "Go on");
    await page.waitForURL("**/loaded");
    await page.getByText("There.").waitFor();
    expect(requests[1].messages.map(({ content }) => content.split("\n\n")[0])).toEqual([
      "Go on",
      expect.stringMatching(/^```action\n# failed: try click nothing 1ms: .*\nnavigate \/loaded\n```$/),
      expect.stringContaining("new page has loaded"),
    ]);
    expect([await count(), await page.evaluate("sessionStorage.length")]).toEqual(["Count 1", 0]);
  });

  test("but not the person's signing out, after which nothing is left of it", async () => {
    const { page, requests, source, count } = await open([["```action\nclick add-one\n", gate()]]);
    web.site.add(`<script>found = sessionStorage.length</script>${source}`, "/signed-out");
    await say(page, "Go on");
    await eventually(count).toBe("Count 1");
    await page.evaluate(`document.body.insertAdjacentHTML("afterbegin", '<a href="/signed-out">Sign out</a>')`);
    await page.getByText("Sign out").click();
    await page.waitForURL("**/signed-out");
    expect([await page.evaluate("found"), requests.length]).toEqual([0, 1]);
  });

  test.each(["reload", "typing an address"])("but the task does not go on after the person's %s", async (how) => {
    const { page, requests, source, count } = await open([["```action\nclick add-one\n", gate()]]);
    await say(page, "Go on");
    await eventually(count).toBe("Count 1");
    // What begins within moments of our input counts as its doing.
    await page.waitForFunction("/native code/.test(fetch)");
    await (how === "reload" ? page.reload() : page.goto(web.site.origin + web.site.add(source)));
    await page.getByLabel(/Open Assistant|Send/).waitFor();
    await eventually(() => page.evaluate("sessionStorage.length")).toBe(0);
    expect([await page.evaluate("assistant.busy"), requests.length]).toEqual([false, 1]);
  });
});

test("the hook drives a conversation, which a provider with a new key does not inherit", async () => {
  const { page } = await open(["Private."]);
  await page.waitForFunction("window.commandBus");
  await page.evaluate('assistant.send("Hi")');
  await eventually(() => page.evaluate("assistant.messages.at(-1)")).toEqual({
    role: "assistant",
    parts: [{ kind: "text", text: "Private." }],
  });
  await page.evaluate('setUser("another")');
  await eventually(() => page.evaluate("assistant.messages")).toEqual([]);
});

test("it renders on a server, hydrates with stored settings and no warning, and cleans up", async () => {
  const markup = renderToString(createElement(App, { everything: true }));
  expect(markup).toContain('aria-label="Open Assistant"');
  const page = await web.visit(web.site.add(html("{ everything: true }", markup)), {
    storage: { "clx.settings": '{"version":1,"model":"mine"}' },
  });
  await eventually(() => page.inputValue("[data-action=settings-model]")).toBe("mine");
  await say(page, "Hi");
  expect(await reply(page)).toContain("there is no model");
  expect(
    await page.evaluate("{ const bus = commandBus; root.unmount(); [typeof runScript, bus.offer().custom] }"),
  ).toEqual(["undefined", []]);
});
