/** Kinds of page that trip tools like ours, each reduced to a few lines. */
import { describe, expect, test } from "vitest";
import { useBrowserSurface, usePageSurface, type WebSurface } from "../support/web-surfaces.ts";

async function open(web: WebSurface, html: string, options?: object) {
  const path = web.site.add(`${web.head}<body>${html}`);
  const bus = await web.visit(path, options);
  return {
    ...bus,
    js: (code: string) => web.site.evaluate(path, code),
    /** The last value. Rejects with the first failure. */
    async do(script: string) {
      const results = await bus.run(script);
      const failed = results.find((result) => !result.ok);
      if (failed) throw new Error(failed.error);
      return results.at(-1)?.value as string;
    },
  };
}

describe.each([
  ["browser", useBrowserSurface],
  ["page", usePageSurface],
])("on the %s surface", (_surface, use) => {
  const web = use();

  test("plain elements with handlers are buttons, and what only listens for them is not", async () => {
    const page = await open(
      web,
      `<div id="root"><p>Intro</p><div id="a">Archive</div><span id="b">Pin</span></div>
      <script>for (const each of [root, a, b]) each.onclick = () => log.push(each.id)</script>`,
    );
    expect(await page.do("look")).toMatch(/\n"Intro"\n\w+ btn "Archive"\n\w+ btn "Pin"$/);
    await page.do('click btn "Pin"');
    expect(await page.js("log")).toEqual(["b", "root"]);
  });

  test("a control with only an icon is named from its markup", async () => {
    const page = await open(
      web,
      `<style>i, svg { display: inline-block; width: 16px; height: 16px }</style>
      <button onclick="log.push(1)"><i class="fa fa-trash-alt right-0"></i></button>
      <button><svg><use href="#icon-rocket"/></svg></button><button><i title="Zoom in"></i></button><button>Trash</button>`,
    );
    expect(await page.do("look")).toMatch(/btn "trash icon"\n\w+ btn "rocket icon"\n\w+ btn "Zoom in"/);
    await page.do('click "trash icon"; click Trash');
    expect(await page.js("log")).toEqual([1]);
  });

  test("an icon set's own word, a count's icon, a hint and a style's text make names", async () => {
    const page = await open(
      web,
      `<style>i, b { display: inline-block; width: 16px; height: 16px } .pick::before { content: "Normal" }</style>
      <button><i class="xys xy-fw xy-rocket-alt"></i></button><a href="#"><i class="xy xy-bell"></i>15</a>
      <button class="pick"></button><button id="zoom-fit"><b></b></button>
      <input placeholder="Find" title="[F]"><a href="#" accesskey="e" title="Edit [e]"><b></b></a>`,
    );
    expect((await page.do("look")).match(/".+"/g)).toEqual(
      ["rocket icon", "15 bell icon", "Normal icon", "zoom fit icon", "Find", "Edit"].map((name) => `"${name}"`),
    );
    await page.do('click "rocket icon"; click "15"; fill Find x');
  });

  test("controls inside controls, clickable list items and what can be grabbed are listed", async () => {
    const page = await open(
      web,
      `<div role="button">Report <button onclick="log.push(1)">Remove</button></div><a href="#"><button>Same</button></a>
      <div role="listitem" style="cursor:pointer">Orders</div><div style="cursor:grab">Card</div>`,
    );
    expect((await page.do("look")).match(/\w+ ".+"/g)).toEqual([
      'btn "Report Remove"',
      'btn "Remove"',
      'link "Same"',
      'btn "Orders"',
      'btn "Card"',
    ]);
  });

  test("a state that only a class gives is listed, and a dead control is not clicked", async () => {
    const page = await open(
      web,
      `<ul><li class="active"><a href="#">One</a><li class="disabled"><a href="#" style="cursor:default">Next</a></ul>
      <button class="disabled" style="cursor:pointer" onclick="log.push(1)">Sound</button>`,
    );
    expect(await page.do("look")).toMatch(/"One" selected\n\w+ link "Next" disabled\n\w+ btn "Sound"$/);
    await expect(page.do("click Sound; click Next 100ms")).rejects.toThrow('link "Next" is disabled');
    expect(await page.js("log")).toEqual([1]);
  });

  test("what a closed panel hides is neither listed nor matched", async () => {
    const page = await open(
      web,
      `<div style="height:0;overflow:hidden"><p>Saved</p><button>Go</button></div><button onclick="log.push(1)">Go</button>`,
    );
    expect(await page.do("look all")).toMatch(/^page .*\n\w+ btn "Go"$/);
    await page.do("expect !Saved; click Go");
    expect(await page.js("log")).toEqual([1]);
  });

  test("a dropdown with no roles is filled by its label, and the field that carries its value is not listed", async () => {
    const page = await open(
      web,
      `<p>Size</p><div id="list" tabindex="0" style="cursor:pointer;position:relative;border:1px solid">
        <input type="hidden" id="size"><span id="shown">Choose</span>
        <div id="menu" hidden style="position:absolute;top:100%"><div>Small</div><div>Large</div></div></div>
      <label for="owner">Owner</label><input id="owner" tabindex="-1" style="opacity:0"><input aria-label="Owner">
      <script>list.onclick = ({ target }) => {
        if (target.parentNode === menu) size.value = shown.textContent = target.textContent;
        menu.hidden = !menu.hidden }</script>`,
    );
    expect(await page.do("look")).toMatch(/^page .*\n\w+ combobox "Size" ="Choose"\n\w+ field "Owner"$/);
    await page.do("fill Size Large Owner Ada");
    expect(await page.js("[size.value, owner.value]")).toEqual(["Large", ""]);
  });

  test("several choices are picked where the list opens late, and the roles are on the field's wrapper", async () => {
    const page = await open(
      web,
      `<div role="combobox" id="box" aria-haspopup="true" aria-expanded="false" style="position:relative;border:1px solid"><span id="chips"></span>
        <input type="search" aria-label="Tags" aria-autocomplete="list" onclick="setTimeout(() => box.ariaExpanded = !(menu.hidden = false), 60)">
        <div id="menu" hidden style="position:absolute;top:100%"><p role="option">Go</p><p role="option">Zig</p></div></div>
      <script>menu.onclick = ({ target }) => {
        log.push(target.textContent); chips.innerHTML += "<b>" + target.textContent + "</b>";
        box.ariaExpanded = !(menu.hidden = true) }</script>`,
    );
    await page.do('fill Tags "Go, Zig"');
    expect(await page.js("log")).toEqual(["Go", "Zig"]);
  });

  test("what is far off screen is counted, but its alerts and floating parts are listed", async () => {
    const page = await open(
      web,
      `<div style="height:5000px"></div><div><p><a href="#">A</a><button>B</button><button hidden>C</button></div>
      <div><p role="alert">Late</p></div><div><p><button style="position:fixed;top:0">Chat</button></div>`,
    );
    expect(await page.do("look")).toMatch(/\nalert "Late"\n\w+ btn "Chat"\n\(not listed: 2 controls below\)$/);
  });

  test("an unlabelled checkbox is named by its row, however the row is drawn", async () => {
    const row = (style, name) =>
      `<li style="${style}"><div><input type="checkbox" style="appearance:none;width:20px;height:20px"><label>${name}</label></div>`;
    const page = await open(
      web,
      row("border-bottom:1px solid", "Milk") + row("background:tan", "Eggs") + row("", "Tea"),
    );
    expect(await page.do("look")).toMatch(/checkbox "Milk"\n\w+ checkbox "Eggs"\n\w+ checkbox "Tea"/);
  });

  test("text after Return waits for the page to take the entry before it", async () => {
    const page = await open(
      web,
      `<input aria-label="Tags" onkeydown="event.key === 'Enter' && setTimeout(() => { log.push(this.value); this.value = '' })">`,
    );
    await page.do('fill Tags red; k ret; k "green\\nblue\\n"; w 50ms');
    expect(await page.js("log")).toEqual(["red", "green", "blue"]);
  });

  test("a wrapper that claims to be a text box does not hide its radio buttons", async () => {
    const page = await open(
      web,
      `<div role="textbox" aria-label="Score">${[1, 2].map((n) => `<label><input type="radio" name="s" onclick="log.push(${n})">${n}</label>`).join("")}</div>`,
    );
    expect(await page.do('click "2"; look')).toMatch(/radio "2" checked/);
    expect(await page.js("log")).toEqual([2]);
  });

  test("a text of many lines reaches the app whole, or fails", async () => {
    const page = await open(
      web,
      `<textarea aria-label="Notes" oninput="log.push(this.value)">old</textarea>
      <textarea aria-label="Locked" onbeforeinput="return false" oninput="this.value = ''"></textarea>
      <textarea aria-label="Short" maxlength="99" id="short">kept</textarea>`,
    );
    const text = "a line\n".repeat(3000);
    await page.do(`fill Notes ${JSON.stringify(`${text}😀`)}; fill Notes ${JSON.stringify(text)}`);
    expect(await page.js("log")).toEqual(expect.arrayContaining([`${text}😀`, text]));
    await expect(page.do(`fill Locked ${JSON.stringify("b\n".repeat(60))}`)).rejects.toThrow("the field holds");
    await expect(page.do(`fill Short ${JSON.stringify("b\n".repeat(60))}`)).rejects.toThrow("takes 99 characters");
    expect(await page.js("short.value")).toBe("kept");
  });

  test("a field that is read when a key comes up gets its text", async () => {
    const page = await open(web, `<input aria-label="Search" onkeyup="log.push(this.value)">`);
    await page.do("fill Search acme");
    expect(await page.js("log")).toEqual(["acme"]);
  });

  test("cells are found in wrappers, a tick reads as on, and a header's checkbox is no name", async () => {
    const page = await open(
      web,
      `<div role="grid"><div role="row"><div role="columnheader"><input type="checkbox">Name</div><hr><div role="columnheader">Paid</div></div>
      <div role="row"><div><div role="gridcell">Ada</div><div role="gridcell" aria-checked="true"></div></div></div></div>`,
    );
    expect(await page.do("look")).toMatch(/row "Name \| Paid"\n.*\nrow "Ada \| on"/);
    expect(await page.do("read table rows")).toEqual([{ Name: "Ada", Paid: "on" }]);
  });

  test("a caption over a shape is clicked through, and a code may spread over its fields", async () => {
    const page = await open(
      web,
      `<svg><g><rect width="90" height="40" onclick="log.push(1)"/><text x="9" y="20" pointer-events="none">Node</text></g></svg>
      <input aria-label="Code" oninput="[this.value, a.value, b.value] = this.value"><input id="a"><input id="b">`,
    );
    await page.do('click txt "Node"; fill Code 123');
    expect(await page.js("[log, b.value]")).toEqual([[1], "3"]);
  });

  test("a drop that is refused fails, and one on a column's title lands in the column", async () => {
    const column = (title: string, list: string) =>
      `<section class="column" style="width:99px;float:left"><h3>${title}</h3>${list}</section>`;
    const page = await open(
      web,
      column("Open", `<p id="card" draggable="true">Card</p>`) +
        column("Locked", `<div style="height:200px"></div>`) +
        column(
          "Done",
          `<div id="done" style="height:200px" ondragover="return false" ondrop="this.append(card)"></div>`,
        ),
    );
    await expect(page.do("drag Card Locked")).rejects.toThrow('"Locked" did not take the drop');
    await page.do("drag Card Done");
    expect(await page.js("card.parentNode.id")).toBe("done");
  });

  test("a drawn placeholder is no cover, and a painted sheet is one", async () => {
    const over = (style: string) => `<span style="position: absolute; inset: 0; ${style}">Wait</span></div>`;
    const field = (id: string) => `<div style="position: relative"><input id="${id}" aria-label="${id}">`;
    const page = await open(web, field("a") + over("") + field("b") + over("background: white"));
    await page.do("fill a yes");
    await expect(page.do("fill b no 200ms")).rejects.toThrow('covered by txt "Wait"');
    expect(await page.js("[a.value, b.value]")).toEqual(["yes", ""]);
  });

  test("what a modal with no roles covers is left out, and a tinted background hides nothing", async () => {
    const sheet = '<div style="position: fixed; inset: 0; background: #0006"></div>';
    const page = await open(
      web,
      `<button onclick="log.push('under')">Save</button>${sheet}
      <div style="position: fixed; inset: 30%; background: white">Sure? <button onclick="log.push('over')">Save</button></div>`,
    );
    expect(await page.do("look")).toMatch(/\n"Sure\?"\n\w+ btn "Save"\n\(not listed: 1 control behind the dialog\)$/);
    await page.do("click Save");
    expect(await page.js("log")).toEqual(["over"]);
    const plain = await open(web, `${sheet}<main style="position: relative; height: 100vh"><button>Go</button></main>`);
    expect(await plain.do("look")).toMatch(/btn "Go"$/);
  });

  test("a value that the app puts back fails the fill, the next action or done", async () => {
    const page = await open(
      web,
      `<input aria-label="Soon" value="a" onchange="Promise.resolve().then(() => this.value = 'a')">
      <input id="late" aria-label="Late" value="a"><input aria-label="Tag" onchange="log.push(this.value); this.value = ''">
      <input type="checkbox" id="box" aria-label="Box"><button onclick="log.push('save')">Save</button>`,
    );
    await expect(page.do("fill Soon b")).rejects.toThrow(
      'field "Soon" was filled, but the page then changed it to "a"',
    );
    await page.do("fill Late b");
    await page.js("late.value = 'a'");
    await expect(page.do("click Save")).rejects.toThrow('"Late" was filled, but');
    await page.do("fill Box on");
    await page.js("box.checked = false");
    await expect(page.do("done")).rejects.toThrow("changed it to off");
    await page.do("fill Tag red; click Save; done");
    expect(await page.js("log")).toEqual(["red", "save"]);
  });

  test("a list whose choice the app ignores fails, even if the choice is part of what it shows", async () => {
    const page = await open(
      web,
      `<div role="combobox" aria-label="Sex" aria-controls="list" aria-expanded="false" onclick="list.hidden = false; this.ariaExpanded = true">Female</div>
      <div id="list" role="listbox" hidden><div role="option" aria-selected="true" onclick="log.push(1)">Male</div></div>`,
    );
    await expect(page.do("select Sex male")).rejects.toThrow("does not show it as chosen");
    expect(await page.js("log")).toEqual([1]);
  });

  test("a field that suggests keeps free text", async () => {
    const page = await open(
      web,
      `<input id="city" role="combobox" aria-expanded="false" aria-label="City" onchange="log.push(this.value)">`,
    );
    await page.do('fill City "Paris, Texas"');
    expect(await page.js("[city.value, document.activeElement.id, log]")).toEqual([
      "Paris, Texas",
      "city",
      ["Paris, Texas"],
    ]);
  });

  test("each native input takes its value", async () => {
    const values = {
      date: "2027-02-28",
      time: "09:30",
      month: "2027-03",
      week: "2027-W09",
      color: "#ff8800",
      range: "70",
      number: "-1.5",
      "datetime-local": "2027-02-28T09:30",
    };
    const page = await open(
      web,
      Object.keys(values)
        .map((type) => `<input type="${type}" step="any" aria-label="${type}" onchange="log.push(this.value)">`)
        .join(""),
    );
    await page.do(
      `fill ${Object.entries(values)
        .flat()
        .map((word) => `"${word}"`)
        .join(" ")}`,
    );
    expect(await page.js("log")).toEqual(Object.values(values));
  });

  test("shapes in an SVG are named and clicked, and a canvas is given by its place", async () => {
    const page = await open(
      web,
      `<svg width="100" height="50"><g style="cursor: pointer" onclick="log.push('node')"><rect width="90" height="40" fill="pink"/><text y="20">Start</text></g></svg>
      <canvas style="position: absolute; left: 200px; top: 100px" onclick="log.push([event.offsetX, event.offsetY])"></canvas>`,
    );
    expect(await page.do("look")).toMatch(/btn "Start"\n\w+ canvas @200,100 300x150/);
    await page.do("click Start; m 230 140 c");
    expect(await page.js("log")).toEqual(["node", [30, 40]]);
  });
});

describe("in the browser alone", () => {
  const web = useBrowserSurface();
  const CLOSED = `<x-card><b>Pay</b></x-card><div id="plain"></div><script>
    const shut = (host, html) => Object.assign(host.attachShadow({ mode: "closed" }), { innerHTML: html });
    customElements.define("x-card", class extends HTMLElement { root = shut(this, '<label>Card <input oninput="log[0] = this.value"></label><button onclick="log.push(1)"><slot></slot></button><x-deep></x-deep>') });
    customElements.define("x-deep", class extends HTMLElement { root = shut(this, '<button onclick="log.push(2)">Deep</button><button data-action-danger onclick="log.push(3)">Wipe</button>') });
    shut(plain, "<p>Inside a div</p>");
  </script>`;

  test("closed shadow roots are used with no look first, and stay closed to the page", async () => {
    const page = await open(web, CLOSED);
    await page.do("fill Card 4242; click Pay; click Deep");
    await expect(page.do("k tab; k ret")).rejects.toThrow("dangerous");
    expect(await page.js("[log, plain.shadowRoot]")).toEqual([["4242", 1, 2], null]);
  });

  test("closed shadow roots are listed", async () => {
    const page = await open(web, CLOSED);
    expect(await page.do("look")).toMatch(/field "Card"\n\w+ btn "Pay"\n\w+ btn "Deep"\n.*\n"Inside a div"/);
  });

  test("an element with a listener is a button, with no look first", async () => {
    const page = await open(
      web,
      `<span id="a">Like</span><script>a.addEventListener("pointerdown", () => log.push(1))</script>`,
    );
    await page.do('click btn "Like"');
    expect(await page.js("log")).toEqual([1]);
  });

  test("a menu that opens on CSS hover is usable", async () => {
    const page = await open(
      web,
      `<style>li ul { display: none } li:hover ul { display: block }</style><ul><li><span>Tools</span><ul><li><a href="#x">Export</a></ul></ul>`,
    );
    await page.do("hover Tools; click Export");
    expect(await page.js("location.hash")).toBe("#x");
  });

  test("a spin button that is no input is stepped to its value", async () => {
    const page = await open(
      web,
      `<div id="n" role="spinbutton" tabindex="0" aria-label="Guests" aria-valuenow="2"
      onkeydown="this.textContent = this.ariaValueNow = +this.ariaValueNow + ({ ArrowUp: 2, ArrowDown: -2 }[event.key] ?? 0)">2</div>`,
    );
    await page.do("fill Guests 10");
    await expect(page.do("fill Guests 15")).rejects.toThrow("cannot take 15");
    expect(await page.js("n.textContent")).toBe("10");
  });

  test("a clock, a spinner and polling do not hold a turn until its limit", async () => {
    web.site.add((_request, response) => setTimeout(() => response.end(), 30), "/poll");
    const page = await open(
      web,
      `<p id="clock"></p><i id="spin">*</i><button onclick="this.textContent = 'Done'">Go</button><script>
      (function draw(time) { clock.textContent = time; spin.style.opacity = Math.random(); requestAnimationFrame(draw) })();
      (function poll() { log.push(0); fetch("/poll").then(poll) })()</script>`,
    );
    await expect.poll(() => page.js("log.length"), { timeout: 20_000 }).toBeGreaterThan(3);
    const before = (await page.js("log.length")) as number;
    await page.do("click Go");
    expect(await page.observe()).toContain('btn "Done"');
    // Counted in the page's own requests, which slow down with the machine. Waiting out the chain would take over 100.
    expect(((await page.js("log.length")) as number) - before).toBeLessThan(80);
  });

  test("a paginated table is collected into a file", async () => {
    web.site.add((request, response) => setTimeout(() => response.end(request.url?.slice(-1)), 40), "/rows");
    const file: string[] = [];
    const append = async (_name: string, text: string) => file.push(text);
    const page = await open(
      web,
      `<table><thead><tr><th>Id<tbody id="rows"><tr><td>1</table>
      <button onclick="fetch('/rows?' + (+rows.innerText + 1)).then((r) => r.text()).then((n) => { rows.innerHTML = '<tr><td>' + n; this.disabled = n > 3 })">Next</button>`,
      { append },
    );
    await page.do("read table rows >> a; while Next to_be_enabled { click Next; read table rows >> a }");
    expect(file.join("")).toBe('{"Id":"1"}\n{"Id":"2"}\n{"Id":"3"}\n{"Id":"4"}\n');
  });
});
