import "swagger-ui-dist/swagger-ui.css";
import SwaggerUI from "swagger-ui-dist/swagger-ui-bundle.js";

const responses = { 200: { description: "OK" } };
const spec = {
  openapi: "3.0.0",
  info: { title: "Pets", version: "1" },
  components: { securitySchemes: { key: { type: "apiKey", in: "header", name: "X-Key" } } },
  security: [{ key: [] }],
  paths: {
    "/api": {
      get: {
        summary: "Find pets",
        parameters: [
          { name: "limit", in: "query", schema: { type: "integer" } },
          { name: "status", in: "query", schema: { type: "string", enum: ["free", "sold"] } },
        ],
        responses,
      },
      post: {
        summary: "Add a pet",
        requestBody: { content: { "application/json": { schema: { type: "object" } } } },
        responses,
      },
    },
  },
};

window.state = {};
const requestInterceptor = (request) => {
  Object.assign(window.state, {
    query: new URL(request.url).search,
    body: request.body,
    key: request.headers["X-Key"],
  });
  return request;
};
SwaggerUI({ spec, dom_id: "#app", validatorUrl: null, requestInterceptor });
