import sharp from "sharp";
import { describe, expect, test } from "vitest";
import { frame, type Kind, shadow, useWeb } from "./rig.ts";

const KINDS: Kind[] = ["browser", "page"];
const web = useWeb(KINDS);

/** `Zq9x` is in nothing else, and survives every encoding. */
const VALUE = `Zq9x "p&s/é'\\^|+%k`;
const LONG = `Zq9x${Array.from({ length: 900 }, (_, index) => `${index}-`).join("")}`;
const PASSWORD = "<input id=p type=password aria-label=Code>";
const PLAIN = '<input id=t aria-label=Note oninput="log.push(value)">';
const leaks = (text) => text.match(/.{0,40}Zq9x.{0,20}/gi);

describe.each(KINDS)("%s", (kind) => {
  const real = ([, , , only]) => kind !== "page" || !only;
  const secrets = { PW: VALUE };

  test.each(
    [
      ["a plain field", PLAIN, "fill Note $PW"],
      ["a plain field, inside other text", PLAIN, 'fill Note "a $PW"'],
      ["a plain field, by k", PLAIN, "focus Note; k $PW"],
      ["a later pair", PASSWORD + PLAIN, "fill Code a Note $PW"],
      [
        "a field that is only named like a password field",
        PLAIN.replace("Note", "Password name=password"),
        "fill Password $PW",
      ],
      ["an editor", '<p contenteditable aria-label=Note oninput="log.push(1)">x', "fill Note $PW"],
      [
        "a field that takes the focus from the password field",
        PASSWORD.replace(">", ' onfocus="t.focus()">') + PLAIN,
        "fill Code $PW",
      ],
      [
        "a frame that takes the focus",
        PASSWORD.replace(">", ' onselect="frames[0].t.focus()" onfocus="frames[0].t.focus()">') +
          frame(PLAIN.replace("log", "top.log")),
        "fill Code $PW",
      ],
      [
        "a password field that the app has reused as a plain one",
        `${PASSWORD.replace(">", ' oninput="log.push(1)">')}<button onclick="p.type = 'text'; p.name = 'search'">Next</button>`,
        "click Next; fill Code $PW",
      ],
      ["a variable", PLAIN, "set x $PW; fill Note $x"],
      ["a list", '<select aria-label=Note onchange="log.push(1)"><option>a</select>', "select Note $PW"],
      ["a handler's argument", PLAIN, "press $PW"],
      ["a target", PLAIN, "click $PW"],
      ["a condition", PLAIN, "if Note to_have_value $PW { look }"],
      ["a script's name", PLAIN, "run $PW"],
      ["a file's name", PLAIN, "read >> $PW"],
      ["an address", PLAIN, 'navigate "/?p=$PW"'],
      ["a new tab's address", PLAIN, 'tab new "/?p=$PW"', "real"],
      ["a prompt", '<button onclick="log.push(prompt())">Ask</button>', "dialog accept $PW", "real"],
      ["eval", PASSWORD, 'fill Code $PW; eval "log.push(p.value)"', "real"],
      ["the shell", PLAIN, '! "echo $PW"'],
      ["speech", PLAIN, "v $PW"],
      ["a sandboxed frame", frame(PASSWORD, "sandbox"), "fill Code $PW", "real"],
      [
        "the clipboard, once it is shown",
        `${PASSWORD}${PLAIN}<button onclick="p.type = 'text'">Show</button>`,
        "fill Code $PW; click Show; focus Code; k c-a; k c-c; focus Note; k c-v",
        "real",
      ],
      [
        "the clipboard, by cutting",
        `<input data-action-secret aria-label=Code>${PLAIN}`,
        "fill Code $PW; k c-a; k c-x; focus Note; k c-v",
        "real",
      ],
      [
        "the selection that a middle click pastes",
        `<input data-action-secret aria-label=Code>${PLAIN}`,
        "fill Code $PW; k c-a; click Note middle; expect !Note to_have_value '' 1ms",
        "real",
      ],
      [
        "a drag of its text",
        `<input data-action-secret aria-label=Code class=spot>${PLAIN.replace(">", " class=far>")}`,
        "fill Code $PW; k c-a; m 20 230 d; m 40 230; m 480 230; m 500 230; m u",
        "real",
      ],
    ].filter(real),
  )("a secret does not get into %s", async (_name, html, statements) => {
    const app = await web.open(kind, html);
    const sent = web.site.requests.length;
    const { ok, told } = await app.play(statements, { secrets, allow: ["eval", "shell"] });
    expect({ ok, log: await app.page(), leaks: leaks(told + web.site.requests.slice(sent)) }).toEqual({
      ok: false,
      log: [],
      leaks: null,
    });
  });

  test("a secret that is bound to another origin is not typed here", async () => {
    const app = await web.open(kind, PASSWORD);
    const { origin, port } = new URL(web.site.origin);
    for (const other of [web.site.other, origin.replace("http", "https"), origin.replace(port, port.slice(1))])
      expect((await app.play("fill Code $PW", { secrets: { PW: { value: VALUE, origin: other } } })).code).toBe(
        "refused",
      );
    expect(await app.page("p.value")).toBe("");
  });

  /** Each is the page's own code, which shows the secret `v` in some way. */
  const SHOWN = `<div id=out></div><script>p.oninput = () => {
    const v = p.value, add = (tag, more) => out.appendChild(Object.assign(document.createElement(tag), more));
    const forms = [v, encodeURIComponent(v), encodeURI(v), encodeURIComponent(encodeURIComponent(v)), new URLSearchParams({ v }) + "",
      JSON.stringify(v), JSON.stringify(JSON.stringify(v)), add("p", { textContent: v }).innerHTML];
    for (const form of forms) add("p", { textContent: form });
    // At some length of the text before it, a limit falls inside the secret.
    for (const before of [0, 22, 32, 52, 72, 92, 192, 292]) {
      const text = "w".repeat(before) + " " + v;
      add("button", { textContent: text }).dataset.action = "twin";
      add("input", { value: text }).dataset.action = "field" + before;
    }
    const list = add("select", { ariaLabel: "List" });
    list.append(new Option("Your code is, in full, " + v));
    add("table", { innerHTML: "<tr><th>mediaType<th>region<tr><td>a<td>" }).rows[1].cells[1].textContent = v;
    document.title = v;
    history.replaceState(0, "", "?" + "w".repeat(160) + "=" + v + "#" + v);
    console.log(v, { v }, JSON.stringify({ v }));
    fetch("/missing?v=" + encodeURIComponent(v));
    setTimeout(() => { throw new Error(v) });
  }</script>`;

  test.each([
    ["with awkward characters", VALUE],
    ["of 3,500 characters", LONG],
  ])("a secret %s is masked however the page shows it, and wherever a limit cuts it", async (_name, PW) => {
    const app = await web.open(kind, PASSWORD + SHOWN);
    const fails = [
      "click twin",
      "select List none",
      "wf field292 to_have_value none 1ms",
      "click wwwwwwwwwwwwwwwwwwwwww 1ms",
      "expect url to_have_value x 1ms",
    ];
    const reads = `look all; look wwww; read; read Code; read field72; read url; read title; read table rows; wf twin; $x = read; done "$x"`;
    const logs = kind === "page" ? "" : "? console; ? net; tab;";
    const { ok, told } = await app.play(
      `fill Code $PW; ${fails.map((each) => `try ${each};`).join("")} ${logs} ${reads}`,
      { secrets: { PW } },
    );
    expect({ ok, typed: await app.page("p.value"), leaks: leaks(told) }).toEqual({ ok: true, typed: PW, leaks: null });
  });

  const keys = (form: (key: string) => string) => [..."zq9xy7"].map(form).join("; ");

  test.each([
    ["by fill", "fill Code zq9xy7"],
    ["as text", 'focus Code; k "zq9xy7"'],
    ["slowly", 'focus Code; k "zq9xy7" 30ms'],
    ["after a name and a Tab, in one text", 'focus Note; k "ada\\tzq9xy7\\n"'],
    ["in pieces", 'focus Code; k "zq"; k "9x"; k "y7"'],
    ["key by key", `focus Code; ${keys((key) => `k ${key}`)}`],
    ["key by key, after a click on a position", `m 100 230 c; ${keys((key) => `k ${key}; w 1`)}`],
    ["key by key, each held", `focus Code; ${keys((key) => `k d:${key}; k u:${key}`)}`],
    ["key by key, each for a time", `focus Code; ${keys((key) => `k ${key} 1ms`)}`],
    ["key by key, in a block", `focus Code; r 1 { if Code { ${keys((key) => `k ${key}`)} } }`],
    ["key by key, on a channel", `focus Code; @c: { ${keys((key) => `k ${key} 1ms`)} }`],
    ["key by key, in an included script", "focus Code; run inner"],
  ])(
    "a password that is typed %s is in no echo, result or history, nor where the page repeats it",
    async (_name, statements) => {
      const repeats = ' class=spot oninput="if (value.length > 5) out.textContent = value">';
      const app = await web.open(kind, `${PLAIN}${PASSWORD.replace(">", repeats)}<p id=out>`);
      const { ok, told, screen } = await app.play(statements, { scripts: { inner: keys((key) => `k ${key}`) } });
      expect({ ok, typed: await app.page("p.value") }).toEqual({ ok: true, typed: "zq9xy7" });
      expect(told.match(/zq|9x|y7|\bk ([du]:)?[zq9xy7]\b|"key":"[zq9xy7]"/g)).toBeNull();
      expect(screen).toMatch(/^"•••"$/m);
    },
  );

  test("nor is one that a failure kept from being typed, and other keys stay as they were written", async () => {
    const app = await web.open(kind, PLAIN + PASSWORD);
    const { told } = await app.play(
      'focus Code; k z; k tab; focus Note; k n; k "plain"; click Password 1ms; k q; k "9xy7"; focus Note; k m',
    );
    expect(told.match(/9xy7|\bk [zq]\b/g)).toBeNull();
    for (const kept of ["k tab", "k n", "plain", "k m"]) expect(told).toContain(kept);
  });

  const FILLED = `<input id=p type=password aria-label=Code value=Zq9x>`;

  test.each([
    ["as it is", `${FILLED}<button>Show</button>`],
    ["in a table", `<table><tr><td>${FILLED}</table><button>Show</button>`],
    [
      "in its label",
      `<label>Your ${FILLED.replace("aria-label=Code", "data-action=Code")}</label><button>Show</button>`,
    ],
    ["in a frame", `${frame(FILLED)}<button>Show</button>`],
    ["in a shadow root", shadow(`${FILLED}<button onclick="previousSibling.type = 'text'">Show</button>`)],
    ["when a switch shows it", `${FILLED}<button onclick="p.type = 'text'">Show</button>`],
    [
      "when a switch swaps the field",
      `<p>${FILLED}<button onclick="p.outerHTML = '<input aria-label=Code value=' + p.value + '>'">Show</button>`,
    ],
    ["by its autocomplete", `<input aria-label=Code autocomplete=new-password value=Zq9x><button>Show</button>`],
    ["by the host's mark", `<textarea aria-label=Code data-action-secret>Zq9x</textarea><button>Show</button>`],
    [
      "in an editor with the host's mark",
      `<p contenteditable aria-label=Code data-action-secret>Zq9x</p><button>Show</button>`,
    ],
    [
      "in a field whose wrapper has the host's mark",
      `<div data-action-secret><input aria-label=Code value=Zq9x></div><button>Show</button>`,
    ],
    [
      "in the browser's complaint about it",
      `<form><input aria-label=Code type=email data-action-secret value=Zq9x><button>Show</button></form>`,
    ],
  ])("a password that the person has typed is masked %s", async (_name, html) => {
    const app = await web.open(kind, html);
    const { ok, told, values } = await app.play(
      `click Show; read Code; look all; read; try read table rows 1ms; try submit Code; try expect Code to_have_value x 1ms; if Code to_contain Z { fail "told" }`,
    );
    expect({ ok, read: values[1], leaks: leaks(told) }).toEqual({ ok: true, read: "•••", leaks: null });
  });
});

describe("in the browser", () => {
  test("a secret is not typed into another origin, or a frame of one", async () => {
    const inner = web.site.add(PASSWORD);
    const app = await web.open("browser", `<iframe src="OTHER${inner}"></iframe>`);
    for (const statements of [
      "fill Code $PW",
      "focus Code; k $PW",
      `navigate ${web.site.other}${inner}; fill Code $PW`,
    ]) {
      expect((await app.play(statements, { secrets: { PW: VALUE } })).code, statements).toBe("refused");
      if (!statements.startsWith("navigate")) expect(await web.site.evaluate(inner, "p.value")).toBe("");
    }
  });

  test("nor does a dialog or a confirmation show it", async () => {
    const html = `${PASSWORD}<button id=b data-action=go data-action-danger onclick="alert(p.value)"></button><script>p.oninput = () => b.textContent = p.value</script>`;
    const app = await web.open("browser", html);
    const { ok, told } = await app.play("fill Code $PW; click go; look; dialog accept", {
      secrets: { PW: VALUE },
      answers: [true],
    });
    expect({ ok, leaks: leaks(told) }).toEqual({ ok: true, leaks: null });
  });

  /** Whether a picture has any red in it. Only the text under test is red. */
  async function showsRed({ data }) {
    const pixels = await sharp(Buffer.from(data, "base64")).removeAlpha().raw().toBuffer();
    return pixels.some((red, at) => at % 3 === 0 && red > 180 && pixels[at + 1] < 90);
  }
  const RED = 'style="color:red;font:bold 60px sans-serif"';

  test.each([
    ["a secret in the page's text", `<p ${RED}>Yours is Zq9x-77</p>`],
    ["a secret in a plain field", `<input ${RED} value=Zq9x-77>`],
    ["a secret in a shadow root", shadow(`<p ${RED}>Zq9x-77</p>`)],
    ["a secret in a frame", frame(`<p ${RED}>Zq9x-77</p>`)],
    [
      "a password that a switch has shown",
      `<input ${RED} type=password value=WWWW onclick="type = 'text'" class=spot>`,
    ],
    ["an ignored part", `<p data-action-ignore><b ${RED}>WWWW</b></p>`],
    ["an ignored frame", frame(`<p ${RED}>WWWW</p>`, "data-action-ignore")],
  ])("a picture does not show %s, and the page stays as it was", async (_name, html) => {
    const app = await web.open("browser", html);
    const { values } = await app.play("try m 100 230 c; ? screen", { secrets: { PW: "Zq9x-77" } });
    expect(await showsRed(values[1])).toBe(false);
    expect(
      await app.page("[document.getAnimations().length, CSS.highlights.size, document.adoptedStyleSheets.length]"),
    ).toEqual([0, 0, 0]);
  });

  test("a picture shows other text", async () => {
    const app = await web.open("browser", `<p ${RED}>Yours is Zq9x-78</p>`);
    expect(await showsRed((await app.play("? screen", { secrets: { PW: "Zq9x-77" } })).values[0])).toBe(true);
  });
});
