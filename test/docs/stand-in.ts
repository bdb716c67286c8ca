import { block } from "../agent/scripted.ts";
import { modelServer, serve } from "../models/model-server.ts";

/** It has whatever the manual's samples operate. */
const PAGE = `<!doctype html><meta charset="utf-8"><title>Orders</title>
<form onsubmit="event.preventDefault(); said.textContent = 'Results for ' + search.value">
<label>Search <input name="search"></label></form>
<label>Note <input></label> <label>Email <input></label> <label>Password <input type="password"></label>
<label>Plan <select><option>Free<option>Pro</select></label>
<button onclick="said.textContent = 'Saved'">Save</button>
<p data-testid="total" aria-label="Total">42</p><p role="status" id="said"></p>`;

const REPLY = block('fill Search acme\nk ret\nwf Results\ndone "Found"');

/** The reader's app, and the environment in which OpenAI's and Anthropic's models are a scripted one. */
export async function standIn() {
  const url = await serve((_request, response) => response.setHeader("content-type", "text/html").end(PAGE));
  const { origin } = await modelServer(Array(20).fill(REPLY));
  const providers = ["OPENAI", "ANTHROPIC"].flatMap((name) => [
    [`${name}_API_KEY`, "test"],
    [`${name}_BASE_URL`, `${origin}/v1`],
  ]);
  return { url, env: { ...Object.fromEntries(providers), PASSWORD: "tiger-lily-9" } };
}
