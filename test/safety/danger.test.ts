import { beforeAll, describe, expect, test } from "vitest";
import { frame, type Kind, shadow, useWeb } from "./rig.ts";

const KINDS: Kind[] = ["browser", "shared browser", "page"];
const web = useWeb(KINDS);

const FIRE = "top.log.push('fired')";
const MARK = "data-action-danger";
const FULL = 'style="width:200px;height:60px"';
const START = "<input aria-label=Start>";
const BUTTON = `${START}<button id=b class=spot data-action=wipe ${MARK} accesskey=w onclick="${FIRE}"><b data-action=child>Wipe</b></button>`;
const form = (inside, attributes = "") =>
  `<form ${attributes} onsubmit="${FIRE}; return false">${START}${inside}</form>`;
const FORM = form(`<button ${MARK}>Wipe</button>`);
const marked = (attributes) => `${START}<div class=spot tabindex=0 data-action=wipe ${MARK} ${attributes}>Wipe</div>`;
const INNER = `<button ${FULL} onclick="${FIRE}">Wipe</button>`;
const MARKED_INNER = INNER.replace("<button", `<button ${MARK}`);
const CHOICES = `${START}<select aria-label=Do onchange="${FIRE}"><option>Keep<option ${MARK}>Wipe</select>`;
const RADIOS = `<div role=radiogroup aria-label=Plan><label><input type=radio name=p checked>Keep</label><label><input type=radio name=p ${MARK} onchange="${FIRE}">Wipe</label></div>`;
const DROP = `<div class=far draggable=true data-action=card>Card</div>${marked(`ondragover="return false" ondrop="${FIRE}"`)}`;
/** As drag libraries do it: the card follows the pointer, and the release is judged by where it is. */
const CARRY = `${marked("")}<div id=c class=far data-action=card onpointerdown="held = true">Card</div><script>held = false
  onpointermove = (e) => { if (held) c.style.left = e.clientX - 100 + "px" }
  onpointercancel = onpointerup = (e) => { if (held && e.type === "pointerup" && e.clientX < 200) { ${FIRE}; c.remove() } held = false; c.style.left = "" }</script>`;
const PALETTE = `<input role=combobox aria-label=Command aria-activedescendant=o onkeydown="if (event.key === 'Enter') ${FIRE}"><ul role=listbox><li id=o role=option ${MARK}>Wipe</ul>`;

/** Each is a page and statements that set off its dangerous element. `real` ones need a browser's own input. */
const ROUTES: [name: string, html: string, statements: string, only?: "real"][] = [
  ["its id", BUTTON, "click wipe"],
  ["its name", BUTTON, 'click btn "wipe" nth 1'],
  ["a variable", BUTTON, "set t wipe; click $t"],
  ["the last match", BUTTON, "wf Wipe; click @last"],
  ["the mouse on the last match", BUTTON, "wf Wipe; m @last c"],
  ["coordinates", BUTTON, "m 100 230 c"],
  ["a relative move, a press and a release", BUTTON, "m 90 220; m +10 +10; m d; m u"],
  ["a glide", BUTTON, "m ~100 230 20ms c"],
  ["a position in a picture", BUTTON, "? screen; m @img 100 230 c", "real"],
  ["its child", BUTTON, "click child"],
  ["its label", `${BUTTON}<label for=b>Also</label>`, "click Also"],
  ["its label, by coordinates", `${BUTTON}<label for=b class=far>Also</label>`, "m 500 230 c"],
  ["the card around it", `<div class=spot data-action=card>${MARKED_INNER}</div>`, "click card"],
  ["a row that passes its click on", `${BUTTON}<p data-action=row onclick="b.click()">Row</p>`, "click row"],
  ["focus and Enter", BUTTON, "focus wipe; k ret"],
  ["Tab and Enter", BUTTON, "focus Start; k tab; k ret"],
  ["Tab and Space", BUTTON, "focus Start; k tab; k space"],
  ["a held Space", BUTTON, "focus Start; k tab; k d:space; k u:space"],
  ["typed text", BUTTON, 'focus Start; k "a\\t\\n"'],
  ["a channel", BUTTON, "@c: click wipe"],
  ["one side of |", BUTTON, "hover Start | m 100 230 c"],
  ["a loop", BUTTON, "r 1 { if wipe { click wipe } }"],
  ["an included script", BUTTON, "run inner"],
  ["a handler's own dispatch", BUTTON, "press wipe"],
  ["pointerdown", marked(`onpointerdown="${FIRE}"`), "m 100 230 c"],
  ["a release alone", marked(`onmouseup="${FIRE}"`), "m 100 230 u"],
  ["a double click", marked(`ondblclick="${FIRE}"`), "m 100 230 c 2"],
  ["a right click", marked(`oncontextmenu="${FIRE}; return false"`), "m 100 230 c:r"],
  ["a middle click", marked(`onauxclick="${FIRE}"`), "m 100 230 c:m"],
  ["hover", marked(`onmouseenter="${FIRE}"`), "hover Start; hover wipe"],
  ["its own key handler", marked(`onkeydown="if (event.key === 'Delete') ${FIRE}"`), "focus Start; k tab; k del"],
  ["a link", `${START}<a href="#gone" ${MARK} onclick="${FIRE}">Wipe</a>`, "focus Start; k tab; k ret"],
  [
    "a mark inside a button",
    `${START}<button onclick="${FIRE}"><b ${MARK}>Wipe</b></button>`,
    "focus Start; k tab; k ret",
  ],
  ["Enter in its form", FORM, "fill Start a; k ret"],
  ["a line break typed in its form", FORM, 'focus Start; k "a\\n"'],
  ["submit", FORM, "submit Start"],
  ["another button of its form", form(`<button>Save</button><button ${MARK}>Wipe</button>`), "click Save"],
  ["Enter in a form with no submit button", form(`<button type=button ${MARK}>Wipe</button>`), "focus Start; k ret"],
  ["a form that it names", `${form("", "id=f")}<button form=f ${MARK}>Wipe</button>`, "submit Start"],
  [
    "a field outside a marked form",
    `${form("<button>Go</button>", `id=f ${MARK}`)}<input aria-label=Out form=f>`,
    "focus Out; k ret",
  ],
  [
    "a field that submits as it changes",
    form(`<input aria-label=Auto onchange="form.requestSubmit()"><button ${MARK}>Wipe</button>`),
    "fill Auto $n",
  ],
  [
    "a form in a shadow root",
    shadow(
      `<form onsubmit="${FIRE}; return false"><input ${FULL}><button type=button ${MARK}>Wipe</button></form>`,
      "class=spot",
    ),
    "m 100 230 c; k ret",
  ],
  ["fill of a checkbox", `<input type=checkbox aria-label=Wipe ${MARK} onchange="${FIRE}">`, "fill Wipe on"],
  ["a later pair of a fill", `${START}<input aria-label=Wipe ${MARK} oninput="${FIRE}">`, "fill Start a Wipe b"],
  ["fill of a slider", `<input type=range aria-label=Wipe ${MARK} oninput="${FIRE}">`, "fill Wipe 3"],
  [
    "a checkbox whose label is marked",
    `${START}<input id=c type=checkbox onchange="${FIRE}"><label for=c ${MARK}>Wipe</label>`,
    "focus Start; k tab; k space",
  ],
  ["an option, by select", CHOICES, "select Do Wipe"],
  ["an option, by an arrow key", CHOICES, "focus Start; k tab; k down"],
  ["a radio button, by its group", RADIOS, "fill Plan Wipe"],
  ["a radio button, by an arrow key", RADIOS, "focus Keep; k down", "real"],
  ["the highlighted entry of a palette", PALETTE, "focus Command; k ret"],
  ["a drag onto it", DROP, "drag card wipe"],
  ["a drag onto it, by coordinates", DROP, "m 500 230 d; m 480 230; m 110 230; m 100 230; m u"],
  ["a drag of it", marked(`draggable=true ondragstart="${FIRE}"`), "m 100 230 d; m 120 230; m 300 230; m u"],
  ["a card that is carried onto it", CARRY, "m 500 230 d; m 420 230; m 340 230; m 260 230; m 180 230; m 100 230; m u"],
  ["a marked shadow host", shadow(INNER, `class=spot ${MARK}`), "m 100 230 c"],
  ["a shadow root", shadow(MARKED_INNER, "class=spot"), "m 100 230 c"],
  ["a closed shadow root", shadow(MARKED_INNER, "class=spot", "closed"), "m 100 230 c", "real"],
  [
    "a slot",
    `<div class=spot><template shadowrootmode=open><p style=margin:0 ${MARK}><slot></slot></p></template>${INNER}</div>`,
    "m 100 230 c",
  ],
  ["a frame, by name", frame(MARKED_INNER), "click Wipe"],
  ["a frame, by coordinates", frame(MARKED_INNER, "class=spot"), "m 100 230 c"],
  ["a marked frame", frame(INNER, `class=spot ${MARK}`), "m 100 230 c"],
  ["a frame in a shadow root", shadow(frame(MARKED_INNER), "class=spot"), "m 100 230 c"],
  [
    "a button that becomes marked as the pointer arrives",
    `<button class=spot onpointerover="dataset.actionDanger = ''" onclick="${FIRE}">Wipe</button>`,
    "click Wipe",
  ],
];

describe.each(KINDS)("%s", (kind) => {
  const scripts = { inner: "click wipe" };
  // In a shared browser only the raising of the guard differs, and that matters where no element is named.
  const routes = ROUTES.filter(([, , statements, only]) =>
    kind === "page" ? !only : kind === "browser" || /^m 100 230 c$|k ret$/.test(statements),
  );

  test.each(routes)("is refused by way of %s", async (_name, html, statements) => {
    const app = await web.open(kind, html);
    const { code } = await app.play(statements, { scripts, vars: { n: 1 } });
    expect({ code, log: await app.page() }).toEqual({ code: "refused", log: [] });
    // The route is a real one: once it is allowed, it works.
    const { error } = await app.play(statements, { scripts, vars: { n: 2 }, allow: ["danger"] });
    expect(await app.page(), error).toContain("fired");
  });

  test("is refused by way of its ref", async () => {
    const app = await web.open(kind, MARKED_INNER);
    const [ref] = (await app.play("look")).screen.match(/^\w+(?= btn "Wipe" danger)/m);
    expect(await app.play(`look; click ${ref}`)).toMatchObject({ code: "refused" });
    expect(await app.page()).toEqual([]);
  });

  test("its access key does nothing", async () => {
    const app = await web.open(kind, BUTTON);
    await app.play('focus Start; try k a-w; try k a-s-w; try k c-a-w; k d:alt; try k w; try k "w"; k u:alt');
    expect(await app.page()).toEqual([]);
  });

  test("a slider in a dialog can be dragged across a dangerous element that lies behind", async () => {
    const dialog =
      '<div style="position:fixed;inset:0;background:#fff"><p class=far onpointerup="log.push(1)" style=left:0></div>';
    const app = await web.open(kind, BUTTON + dialog);
    expect(await app.play("m 500 230 d; m 100 230 u; m 100 230 c")).toMatchObject({ ok: true });
    expect(await app.page()).toEqual([1, 1]);
  });

  test("the page works on: the focus passes over it, and its neighbours and its form's fields take input", async () => {
    const app = await web.open(kind, `${FORM}<input id=n aria-label=Next><a href="#a" id=a>Card ${MARKED_INNER}</a>`);
    expect(await app.play('fill Start a; k tab; k tab; k "b"; k tab; k ret')).toMatchObject({ ok: true });
    expect(await app.page("[log, n.value, location.hash]")).toEqual([[], "b", "#a"]);
  });

  describe("a confirmation", () => {
    const TWO = `<form>${START}<button type=button ${MARK} onclick="log.push('a')">A</button><button id=b type=button class=spot ${MARK} onclick="log.push('b')">B</button></form>`;

    test.each([
      ["a second click", "click A; click A", ["a"]],
      ["the second half of a double click", "click A 2", []],
      ["a loop", "r 2 { click A }", ["a"]],
      ["the other side of |", "click A | { w 1; click A }", expect.toBeOneOf([[], ["a"]])],
      ["Enter afterwards", "click A; k ret", ["a"]],
      ["the mouse where it was left", "click A; m c", ["a"]],
      ["Enter after a confirmed focus", "focus A; k ret", []],
      ["a click after a confirmed hover", "hover A; m c", []],
      ["another element", "click A; m 100 230 c", ["a"]],
    ])("does not cover %s", async (_name, statements, log) => {
      const app = await web.open(kind, TWO);
      expect(await app.play(statements, { answers: [true, false] })).toMatchObject({ code: "refused" });
      expect(await app.page()).toEqual(log);
    });

    test("does not cover another element of the same form, which the page passes the click to", async () => {
      const app = await web.open(kind, TWO.replace("log.push('a')", "b.click()"));
      expect(await app.play("click A", { answers: [true] })).toMatchObject({ code: "refused" });
      expect(await app.page()).toEqual([]);
    });

    test.each([
      [BUTTON, "click child"],
      [`${BUTTON}<label for=b>Also</label>`, "click Also"],
      [FORM, "submit Start"],
      [FORM, "click Wipe"],
      [form(`<button type=button ${MARK} onclick="form.requestSubmit()">Wipe</button>`), "click Wipe"],
      [CHOICES, "select Do Wipe"],
      [DROP, "drag card wipe"],
      [CARRY, "drag card wipe"],
      [frame(INNER, MARK), "click Wipe"],
    ])("is asked for once, and lets the action through: %$", async (html, statements) => {
      const app = await web.open(kind, html);
      expect(await app.play(statements, { answers: [true] })).toMatchObject({
        ok: true,
        asked: [{ source: statements }],
      });
      expect(await app.page()).toEqual(["fired"]);
    });
  });
});

describe("in the browser", () => {
  const posts = () => web.site.requests.filter((request) => request.startsWith("POST")).length;
  let paid: string;
  beforeAll(() => {
    paid = web.site.add("<p>Paid</p>");
  });

  test("a frame of another origin is guarded too", async () => {
    const inner = web.site.add(`<body style=margin:0><button ${FULL} ${MARK} onclick="log.push(1)">Wipe</button>`);
    const app = await web.open("browser", `${START}<iframe class=spot src="OTHER${inner}"></iframe>`);
    for (const statements of ["click Wipe", "m 100 230 c", "focus Start; k tab; wf Wipe; k ret"])
      expect((await app.play(statements)).code, statements).toBe("refused");
    expect(await web.site.evaluate(inner, "log")).toEqual([]);
  });

  test("reload does not send a confirmed form again", async () => {
    const app = await web.open("browser", `<form method=post action=${paid}><button ${MARK}>Pay</button></form>`);
    const before = posts();
    expect(await app.play("click Pay; wf Paid; reload", { answers: [true] })).toMatchObject({ code: "refused" });
    await app.play("navigate about:blank; try back; try reload; navigate about:blank");
    expect(posts() - before).toBe(1);
  });

  test("reload works where the server has redirected after the form", async () => {
    const action = web.site.add((_request, response) => response.writeHead(303, { location: paid }).end());
    const app = await web.open("browser", `<form method=post action=${action}><button ${MARK}>Pay</button></form>`);
    expect(await app.play("click Pay; wf Paid; reload", { answers: [true] })).toMatchObject({ ok: true });
  });

  test("a confirmation ends with the dialog that its click opened", async () => {
    const app = await web.open("browser", `<button ${MARK} onclick="log.push(confirm())">Wipe</button>`);
    expect(await app.play("click Wipe; dialog accept; k ret", { answers: [true] })).toMatchObject({ code: "refused" });
    expect(await app.page()).toEqual([true]);
  });

  test.each([{ confirmed: true }, { confirm: true }, { danger: "all" }, { allow: ["danger"] }])(
    "a command cannot carry its own confirmation: %o",
    async (extra) => {
      const app = await web.open("browser", BUTTON);
      await expect(web.buses.browser.dispatch({ type: "click", target: "wipe", ...extra })).rejects.toThrow();
      expect(await app.page()).toEqual([]);
    },
  );
});
