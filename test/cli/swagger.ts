import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { text } from "node:stream/consumers";

const asset = (name) => readFileSync(createRequire(import.meta.url).resolve(`swagger-ui-dist/${name}`));
const answers = { 200: { description: "OK" } };
const API = {
  openapi: "3.0.3",
  info: { title: "Warehouse", version: "1.0" },
  paths: {
    "/api/stock/{sku}": {
      get: {
        summary: "Count the stock",
        parameters: [
          { name: "sku", in: "path", required: true, schema: { type: "string" } },
          { name: "site", in: "query", schema: { type: "string", enum: ["Leeds", "Oslo"] } },
        ],
        responses: answers,
      },
    },
    "/api/orders": {
      post: {
        summary: "Place an order",
        requestBody: {
          content: { "application/json": { schema: { type: "object", properties: { sku: { type: "string" } } } } },
        },
        responses: answers,
      },
    },
  },
};

const PAGE = `<!doctype html><meta charset="utf-8"><title>Warehouse API</title>
<link rel="stylesheet" href="/swagger-ui.css"><div id="ui"></div><script src="/swagger-ui-bundle.js"></script>
<script>
  SwaggerUIBundle({ url: "/openapi.json", dom_id: "#ui", validatorUrl: null });
  addEventListener("click", (event) => event.isTrusted && navigator.sendBeacon("/clicked"), true);
</script>`;

/** Swagger UI in front of a small API that keeps a log. The stock differs in each run, so it can only be read. */
export function warehouse() {
  const state = { log: [], clicks: 0, stock: 1000 + Math.floor(Math.random() * 9000) };
  const handler = async (request, response) => {
    const { method, url } = request;
    const send = (type, body) => response.setHeader("content-type", type).end(body);
    if (url === "/clicked") state.clicks++;
    if (url.startsWith("/api/")) {
      state.log.push(`${method} ${url} ${await text(request)}`.trim());
      send("application/json", JSON.stringify({ inStock: state.stock }));
    } else if (url === "/openapi.json") send("application/json", JSON.stringify(API));
    else if (url === "/swagger-ui.css") send("text/css", asset("swagger-ui.css"));
    else if (url === "/swagger-ui-bundle.js") send("text/javascript", asset("swagger-ui-bundle.js"));
    else send("text/html", PAGE);
  };
  return { state, handler };
}
