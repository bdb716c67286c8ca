"use client";

import { createElement, type ReactElement } from "react";
import { type CommandProviderProps, Provider } from "../react/provider.tsx";
import { connectCommandSocket } from "../socket/client.ts";

export type { ModelPart, ModelRequest, StreamModel } from "../agent/model.ts";
export type { EndpointOptions } from "../models/endpoint.ts";
export { Assistant, type AssistantProps } from "../react/assistant.tsx";
export { type AssistantControls, useAssistant, useCommand, useCommandBus, useSettings } from "../react/hooks.ts";
export { Markdown } from "../react/markdown.tsx";
export { Message, type MessageProps } from "../react/message.tsx";
export { type KnownScript, ScriptsDialog, type ScriptsDialogProps } from "../react/scripts-dialog.tsx";
export { AssistantSettings } from "../react/settings.tsx";
export type { Settings, SettingsDefaults } from "../react/stored-settings.ts";
export type { ChatMessage, Part, Step } from "../react/transcript.ts";
export type { CommandProviderProps };

/** Joins the bus to an app: its router, the cursor, the confirmation, the settings and the assistant's conversation. */
export function CommandProvider(props: CommandProviderProps): ReactElement {
  return createElement(Provider, { ...props, connect: connectCommandSocket });
}
