export { createModelHandler, type ModelHandlerOptions } from "../models/model-handler.ts";
