import { serve } from "../models/model-server.ts";

/** An app whose rows and labels a test can change between runs. Its server's log is the judge of what was done. */
export async function orders() {
  const app = { rows: ["Acme", "Bolt", "Crux"], ship: "Ship", works: true, log: [] };
  const row = (name) => `<tr><td>${name}<td><button onclick="ship('${name}')">${app.ship}</button>`;
  const page = () => `<!doctype html><meta charset="utf-8"><title>Orders</title>
<label>Note <input id="note"></label> <label>Password <input id="pw" type="password"></label>
<label>Speed <select id="speed"><option>Slow<option>Fast</select></label> <label><input id="gift" type="checkbox"> Gift</label>
<table>${app.rows.map(row).join("")}</table><p role="status" id="said"></p>
<script>
  async function ship(name) {
    const answer = await fetch("/ship?" + encodeURIComponent([name, note.value, pw.value, speed.value, gift.checked]));
    said.textContent = await answer.text();
  }
</script>`;
  app.url = await serve((request, response) => {
    const [path, query] = request.url.split("?");
    if (path !== "/ship") return response.setHeader("content-type", "text/html").end(page());
    response.end(app.works ? `Shipped as parcel ${app.log.push(decodeURIComponent(query))}` : "Out of stock");
  });
  return app;
}
