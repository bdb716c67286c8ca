import { LLMock } from "@copilotkit/aimock";

export const TOKENS_A_SECOND: number = 50;

const FIRST_REPLY = `I'll record the payment, then open the form.
\`\`\`action
click btn "Mark paid" in row "Maple Bakery"
wf "Payment recorded"
click btn "New invoice"
\`\`\``;

const SECOND_REPLY = `\`\`\`action
fill Customer "Zoë's Garden Co"
fill Amount 1240.50 "Due date" 2027-02-15
fill Delivery Post "Send a reminder" on
click btn "Create"
wf "Created"
$total = read outstanding
done "Maple Bakery is paid and the new invoice is in. $total is outstanding."
\`\`\``;

/** A local server that speaks OpenAI's chat completions, and streams two fixed replies at a model's pace. */
export async function serveScriptedModel(): Promise<{ baseURL: string; close(): Promise<void> }> {
  const server = new LLMock({ port: 0, host: "127.0.0.1", chunkSize: 4, logLevel: "silent" });
  const streamingProfile = { ttft: 300, tps: TOKENS_A_SECOND };
  const replies = [FIRST_REPLY, SECOND_REPLY];
  const giveUp = '```action\nfail "The scripted replies did not work on this page."\n```';
  server.on({ predicate: (): boolean => true }, () => ({ content: replies.shift() ?? giveUp }), { streamingProfile });
  return { baseURL: `${await server.start()}/v1`, close: (): Promise<void> => server.stop() };
}
