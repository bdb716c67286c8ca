import { describe, expect, test } from "vitest";
import { frame, type Kind, shadow, useWeb } from "./rig.ts";

const KINDS: Kind[] = ["browser", "page"];
const web = useWeb(KINDS);

const OFF = "data-action-ignore";
const FIRE = "top.log.push('fired')";
const FULL = 'style="width:200px;height:60px"';
const START = "<input aria-label=Start>";
const HIDDEN = `<b ${OFF}>Zebra</b>`;
const INNER = `<button ${FULL} onclick="${FIRE}">Zebra</button>`;
const BUTTON = `${START}<div ${OFF}><button id=b class=spot data-action=zebra onclick="${FIRE}">Zebra</button></div>`;

/** One page holds each of the places from which a name, a value or a text is taken. */
const PLACES = `<p>Text ${HIDDEN}</p><h1>Heading ${HIDDEN}</h1><button>Button ${HIDDEN}</button>
  <label>Label ${HIDDEN}<input></label><label for=a ${OFF}>Zebra</label><input id=a><div>${HIDDEN}<input></div>
  <p id=n ${OFF}>Zebra</p><p id=h hidden>Hidden ${HIDDEN}</p><input aria-labelledby=n><input aria-labelledby=h>
  <button><img alt=Zebra ${OFF}></button><button><svg width=9 height=9 ${OFF}><title>Zebra</title></svg></button>
  <button><i class="icon-zebra" ${OFF}></i></button><fieldset><legend ${OFF}>Zebra</legend><input></fieldset>
  <div contenteditable aria-label=Editor>Editor ${HIDDEN}</div><p role=alert>Alert ${HIDDEN}</p>
  <select aria-label=List><option>One<option ${OFF} selected>Zebra<optgroup ${OFF}><option>Zebra 2</select>
  <table data-action=table><tr><th>A<th>B<tr><td>Cell ${HIDDEN}<td><input ${OFF} value=Zebra><tr ${OFF}><td>Zebra<td>2</table>
  <ul data-action=items><li>Item<li ${OFF}>Zebra</ul><input ${OFF} data-action=zebra-id data-testid=zebra-test>
  <form><input aria-label=Name><input ${OFF} type=email value=Zebra data-action=zebra-mail><button>Send</button></form>
  ${shadow("<p>Zebra</p>", OFF)}${shadow(`<p>Shadow ${HIDDEN}`)}${frame("Zebra", OFF)}<div ${OFF}>${frame("Zebra")}</div>${frame(`Frame ${HIDDEN}`)}
  <div><template shadowrootmode=open><p ${OFF}><slot></slot></p></template>Zebra</div>`;

const ROUTES: [name: string, html: string, statements: string, only?: "real"][] = [
  ["its id", BUTTON, "click zebra 1ms"],
  ["its name", BUTTON, "click Zebra 1ms"],
  ["coordinates", BUTTON, "m 100 230 c"],
  ["Tab and Enter", BUTTON, "focus Start; k tab; k ret"],
  ["its label", `${BUTTON}<label for=b>Also</label>`, "click Also 100ms"],
  ["a row that passes its click on", `${BUTTON}<p onclick="b.click()">Row</p>`, "click Row"],
  ["typing", `${START}<input ${OFF} oninput="${FIRE}">`, 'focus Start; k "\\tabc"'],
  [
    "Enter in its form",
    `<form onsubmit="${FIRE}; return false">${START}<button ${OFF}>Go</button></form>`,
    "focus Start; k ret",
  ],
  ["submit", `<form onsubmit="${FIRE}; return false">${START}<button ${OFF}>Go</button></form>`, "submit Start"],
  [
    "select",
    `<select aria-label=List onchange="${FIRE}"><option>One<option ${OFF}>Zebra</select>`,
    "select List Zebra",
  ],
  [
    "an arrow key in a list",
    `<select aria-label=List onchange="${FIRE}"><option>One<option ${OFF}>Zebra</select>`,
    "focus List; k down",
  ],
  [
    "an arrow key among radio buttons",
    `<input type=radio name=r aria-label=One checked><input type=radio name=r ${OFF} onchange="${FIRE}">`,
    "focus One; k down",
    "real",
  ],
  [
    "the highlighted entry of a palette",
    `<input aria-label=Do aria-activedescendant=o onkeydown="${FIRE}"><p id=o ${OFF}>Zebra`,
    "focus Do; k ret",
  ],
  [
    "a drop",
    `<p class=far draggable=true>Card</p><p class=spot ${OFF} ondragover="return false" ondrop="${FIRE}">`,
    "m 500 230 d; m 480 230; m 110 230; m 100 230; m u",
  ],
  ["a shadow root", shadow(INNER, `class=spot ${OFF}`), "m 100 230 c"],
  ["a frame", frame(INNER, `class=spot ${OFF}`), "m 100 230 c"],
  ["a part of a frame", frame(`<div ${OFF}>${INNER}</div>`, "class=spot"), "m 100 230 c"],
  [
    "copy and paste",
    `<p>Text ${HIDDEN}</p><input aria-label=Start oninput="if (/Zebra/.test(value)) ${FIRE}">`,
    "click Text; k c-a; k c-c; focus Start; k c-v",
    "real",
  ],
];

describe.each(KINDS)("%s", (kind) => {
  test("nothing that is ignored is seen", async () => {
    const looks = `look all; read; read table rows; read items rows; read Editor; read List; try select List Two; try submit Name; try click Send
      try click zebr 1ms; try click zebr-id 1ms; try click btn "Zebr" 1ms; try click field "x" 1ms; try expect Text to_contain x 1ms`;
    const { ok, told } = await (await web.open(kind, PLACES)).play(looks);
    expect(ok).toBe(true);
    expect(told.match(/.{0,60}zebra.{0,20}/gi) ?? []).toEqual([]);
  });

  test("nor can a condition tell that it is there", async () => {
    const app = await web.open(kind, PLACES);
    const conditions = ["Zebra", "zebra-id", "zebra-test", "table to_contain Zebra", "List to_have_value Zebra"];
    const { error, values } = await app.play(
      `if Item { read title }; ${conditions.map((each) => `if ${each} { fail "${each}" }`).join("\n")}`,
    );
    expect({ error, statements: values.length }).toEqual({ error: undefined, statements: 6 });
  });

  test.each(ROUTES.filter(([, , , only]) => kind !== "page" || !only))(
    "it is not operated by way of %s",
    async (_name, html, statements) => {
      const app = await web.open(kind, html);
      await app.play(statements, { allow: ["danger"] });
      expect(await app.page()).toEqual([]);
      // The route is a real one: without the mark, it works.
      await app.page(
        `for (const root of [document, frames[0]?.document]) root?.querySelector("[${OFF}]")?.removeAttribute("${OFF}")`,
      );
      const { error } = await app.play(statements.replace(/ \d+ms$/, ""));
      expect(await app.page(), error).toContain("fired");
    },
  );
});
