import type { LiveConnectConfig, LiveServerMessage } from "@google/genai";
import type { LivePart, LiveRequest } from "../../agent/live/model.ts";

export const FUNCTION = "run";
const VOICE_RATE = 24_000;
const CLEAN_END = /^(TURN_COMPLETE_REASON_UNSPECIFIED|NEED_MORE_INPUT|)$/;

/** The session's set-up. The SDK's enums are strings, and are not imported so that it loads only when it is used. */
export function setup(system: LiveRequest["system"], speaks: boolean, handle: string | undefined): LiveConnectConfig {
  const script = { type: "STRING", description: "Statements, one a line" };
  const run = {
    name: FUNCTION,
    description: "Runs statements, and gives their results and what changed on screen.",
    parameters: { type: "OBJECT", properties: { script }, required: ["script"] },
  };
  return {
    responseModalities: [speaks ? "AUDIO" : "TEXT"],
    systemInstruction: speaks ? system.speaking : system.writing,
    ...(speaks && { tools: [{ functionDeclarations: [run] }], outputAudioTranscription: {} }),
    inputAudioTranscription: {},
    // Some models would otherwise leave out the frames that come while nobody speaks.
    realtimeInputConfig: { turnCoverage: "TURN_INCLUDES_AUDIO_ACTIVITY_AND_ALL_VIDEO" },
    // Without this a session ends after 15 minutes, or 2 with frames.
    contextWindowCompression: { slidingWindow: {} },
    sessionResumption: { handle },
  } as LiveConnectConfig;
}

/** What a message holds for the session, in order. One message may hold several kinds. */
export function* partsOf(message: LiveServerMessage, speaks: boolean): Generator<LivePart> {
  const { serverContent: content = {}, toolCall, toolCallCancellation, usageMetadata: usage } = message;
  if (usage)
    yield {
      type: "usage",
      inputTokens: usage.promptTokenCount ?? 0,
      outputTokens: (usage.responseTokenCount ?? 0) + (usage.thoughtsTokenCount ?? 0),
      cachedTokens: usage.cachedContentTokenCount ?? 0,
    };
  if (content.inputTranscription?.text) yield { type: "heard", text: content.inputTranscription.text };
  for (const { text, thought, inlineData } of content.modelTurn?.parts ?? []) {
    if (text) yield { type: thought || speaks ? "reasoning" : "text", text };
    if (!inlineData?.data || !inlineData.mimeType?.startsWith("audio/pcm")) continue;
    const { buffer, length } = Uint8Array.from(Buffer.from(inlineData.data, "base64"));
    const rate = Number(/rate=(\d+)/.exec(inlineData.mimeType)?.[1] ?? VOICE_RATE);
    yield { type: "sound", sound: { samples: new Int16Array(buffer, 0, length >> 1), rate } };
  }
  if (content.outputTranscription?.text) yield { type: "said", text: content.outputTranscription.text };
  for (const { id = "", name, args } of toolCall?.functionCalls ?? [])
    yield { type: "call", id, script: name === FUNCTION && typeof args?.script === "string" ? args.script : "" };
  if (toolCallCancellation?.ids) yield { type: "cancel", ids: toolCallCancellation.ids };
  if (content.interrupted) yield { type: "interrupted" };
  const reason = content.turnCompleteReason ?? "";
  if (content.turnComplete)
    yield { type: "end", cut: CLEAN_END.test(reason) ? undefined : `the server ended it (${reason})` };
  // Text sent now would break off the reasoning that goes on after this turn.
  if (content.turnComplete && content.interactionStatus === "IN_PROGRESS") yield { type: "reasoning", text: "" };
}
