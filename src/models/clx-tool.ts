import type { FlexibleSchema, Tool } from "ai";
import { toolDescriptions } from "../agent/prompt.ts";
import { StreamedCall } from "../agent/streamed-call.ts";
import { type ToolAnswer, ToolCalls } from "../agent/tool-calls.ts";
import type { Bus } from "../runtime/bus.ts";
import { takingTurns } from "../runtime/in-turn.ts";

type Input = { script: string };

function validate(value: unknown): { value: Input } | { issues: { message: string }[] } {
  return typeof (value as Input | null)?.script === "string"
    ? { value: value as Input }
    : { issues: [{ message: 'Give the statements as text: {"script":"look"}' }] };
}

/** As a Standard Schema, which needs no library to be loaded. */
function inputSchema(description: string): FlexibleSchema<Input> {
  const json = (): Record<string, unknown> => ({
    type: "object",
    properties: { script: { type: "string", description } },
    required: ["script"],
    additionalProperties: false,
  });
  return { "~standard": { version: 1, vendor: "clx", validate, jsonSchema: { input: json, output: json } } };
}

/**
 * An AI SDK tool that operates a bus. Under `streamText`, each statement runs as soon as the model has written it,
 * while the call's input is still arriving. With `needsApproval` added, nothing runs before the approval.
 */
export function clxTool(bus: Bus): Tool<Input, ToolAnswer> {
  const calls = new ToolCalls(bus);
  const inTurn = takingTurns();
  const open = new Map<string, StreamedCall>();
  const about = toolDescriptions(bus.offer());
  return {
    description: about.tool,
    inputSchema: inputSchema(about.script),
    // Without this, Anthropic's API holds a tool's input back until a whole value has been written.
    providerOptions: { anthropic: { eagerInputStreaming: true } },
    onInputStart(this: Tool, { toolCallId, abortSignal }): void {
      if (!this.needsApproval) open.set(toolCallId, new StreamedCall(calls, inTurn, abortSignal));
    },
    onInputDelta: ({ toolCallId, inputTextDelta }): void => open.get(toolCallId)?.push(inputTextDelta),
    execute({ script }, { toolCallId, abortSignal }): Promise<ToolAnswer> {
      const call = open.get(toolCallId) ?? new StreamedCall(calls, inTurn, abortSignal);
      open.delete(toolCallId);
      return call.finish(script);
    },
    toModelOutput: ({ output: { ok, text, images } }): ReturnType<NonNullable<Tool["toModelOutput"]>> =>
      images.length
        ? {
            type: "content",
            value: [{ type: "text", text }, ...images.map((image) => ({ type: "image-data" as const, ...image }))],
          }
        : { type: ok ? "text" : "error-text", value: text },
  };
}
