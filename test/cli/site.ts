import { serve } from "../models/model-server.ts";

const PAGE = `<!doctype html><meta charset="utf-8"><title>Profile</title>
<label>Name <input id="who"></label> <label>Password <input id="pw" type="password"></label>
<button onclick="fetch('/first').then(() => send('save ' + who.value + pw.value))">Save</button>
<button data-action-danger onclick="send('delete')">Delete</button>
<p data-testid="total">42</p><p data-testid="trap">a&#27;[2Jb</p>
<script>
  function send(what) {
    const request = new XMLHttpRequest();
    request.open("GET", "/log?" + encodeURIComponent(what), false);
    request.send();
  }
  onkeydown = onkeyup = (event) => event.key === "x" && send(event.type);
</script>`;

/** A page that tells its server what was done to it. */
export async function site() {
  const log = [];
  const url = await serve((request, response) => {
    if (request.url.startsWith("/log?")) log.push(decodeURIComponent(request.url.slice(5)));
    response.setHeader("content-type", "text/html").end(PAGE);
  });
  return { url, log };
}
