import { openBrowser } from "../../src/entries/browser.ts";
import type { Site } from "../../test/support/web-site.ts";
import { type Contender, race } from "../support/measure.ts";
import { figure, printTable } from "../support/report.ts";

const SAVE = `<button onclick="top.postMessage(1, '*')">Save</button>`;
const COUNTER = "<script>var saves = 0; onmessage = () => saves++</script>";
const MEGABYTE = "0123456789 abcdefghijklmnopqrstuvwxyz ABCDEFGHIJKLMNOPQRSTUVWXY\n".repeat(2 ** 14);

/** Ten elements to a row. */
function orders(elements: number): string {
  const row = (_: unknown, n: number): string =>
    `<tr><td><a href="#${n}">Order ${n}</a><td><b>Customer ${n % 97}</b><td><span>${n * 7}.00</span><td><button>Edit</button><td>Open`;
  return `<table>${Array.from({ length: elements / 10 }, row).join("")}</table>`;
}

function pages(site: Site): Record<string, string> {
  const frame = (html: string, n: number): string =>
    `<iframe width="220" height="120" src="${n % 2 ? site.other : site.origin}${site.add(html)}"></iframe>`;
  return {
    ...Object.fromEntries(
      [500, 5000, 50_000].map((size) => [`${size.toLocaleString("en-US")} elements`, SAVE + orders(size)]),
    ),
    "20 shadow trees, each 50 deep": `<body><script>for (let n = 0; n < 20; n++) {
      let at = document.body;
      for (let depth = 0; depth < 50; depth++) at = at.appendChild(document.createElement("div")).attachShadow({ mode: "open" });
      at.innerHTML = n ? "<button>Item " + n + "</button>" : ${JSON.stringify(SAVE)} }</script>`,
    "20 frames, half of them cross-site": [...Array(19).fill(orders(30)), SAVE].map(frame).join(""),
    "5,000 elements that change every frame": `${SAVE}${orders(5000)}<script>(function tick() {
      for (const cell of [...document.querySelectorAll("span")].slice(0, 20)) cell.textContent = Math.random().toFixed(2);
      requestAnimationFrame(tick) })()</script>`,
  };
}

/** How the cost of a look, a click by name and a turn's feedback grows with a page, and what a huge fill costs. */
export async function benchSizes(site: Site): Promise<void> {
  const bus = await openBrowser({ url: site.origin + site.add("") });
  const visit = async (html: string): Promise<string> => {
    const path = site.add(COUNTER + html);
    await bus.dispatch({ type: "navigate", path: site.origin + path });
    await bus.observe();
    return path;
  };
  const medians = async (contenders: Contender[], rounds: number): Promise<string[]> =>
    (await race(contenders, { rounds, warmUp: 2 })).map(({ median }) => figure(median));
  try {
    const rows: string[][] = [];
    for (const [name, html] of Object.entries(pages(site))) {
      const path = await visit(html);
      let clicks = 0;
      const look = async (): Promise<void> => {
        if (!`${await bus.dispatch({ type: "look" })}`.includes('btn "Save"'))
          throw new Error(`${name}: Save is not listed`);
      };
      const click = (): Promise<unknown> => bus.run("click Save").then(() => clicks++);
      const contenders: Contender[] = [
        { name: "look", run: look },
        { name: "click", run: click },
        { name: "turn", run: () => click().then(() => bus.observe()) },
      ];
      rows.push([name, ...(await medians(contenders, 9))]);
      const saves = await site.evaluate(path, "saves");
      if (saves !== clicks) throw new Error(`${name}: the app saw ${saves} of ${clicks} clicks`);
    }
    printTable(
      "Large and awkward pages, median ms",
      ["", "`look`", "`click` by name", "The click and its feedback"],
      rows,
    );

    const path = await visit(`<textarea id="notes" aria-label="Notes" oninput="window.held = this.value"></textarea>`);
    const fill: Contender = {
      name: "fill",
      run: (round) => bus.dispatch({ type: "fill", target: "Notes", value: MEGABYTE + round }),
      async check(round: number): Promise<void> {
        if ((await site.evaluate(path, "held")) !== MEGABYTE + round) throw new Error("The app lacks the megabyte");
      },
    };
    printTable("A `fill` of 1 MB in 16,384 lines", ["Median ms"], [await medians([fill], 3)]);
  } finally {
    await bus.close();
  }
}
