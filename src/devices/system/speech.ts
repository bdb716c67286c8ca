import { spawn } from "node:child_process";
import { show } from "../../language/strings.ts";
import { CommandError } from "../../runtime/errors.ts";
import { powerShell, runProgram } from "./program.ts";

interface Voice {
  /** It reads the text from stdin, and ends when that has been spoken. */
  command: string[];
  /** Silences a voice that speaks from a server, which killing its client does not. */
  hush?: string[];
}

const SYSTEM_SPEECH = `Add-Type -AssemblyName System.Speech;
$text = (New-Object IO.StreamReader([Console]::OpenStandardInput(), [Text.Encoding]::UTF8)).ReadToEnd();
(New-Object Speech.Synthesis.SpeechSynthesizer).Speak($text)`;

/** The first that is installed speaks. */
function voices(): Voice[] {
  if (process.platform === "darwin") return [{ command: ["say"] }];
  if (process.platform === "win32") return [{ command: powerShell(SYSTEM_SPEECH) }];
  return [
    { command: ["espeak-ng", "--stdin"] },
    { command: ["espeak", "--stdin"] },
    { command: ["spd-say", "--wait", "--pipe-mode"], hush: ["spd-say", "--cancel"] },
  ];
}

const NO_VOICE = "no voice is installed. Install one, as with: sudo apt install espeak-ng";

/** Voices take `[[…]]` for phonemes or commands, and spd-say a line that starts with `!-!`. */
function asPlainText(text: string): string {
  return ` ${text.replace(/\[(?=\[)/g, "[ ").replace(/\p{Cc}/gu, " ")}\n`;
}

/** How long the room and the sound server hold a voice after it has ended. */
const ECHO_MS = 400;
let speaking = 0;
let spokeAt = -Infinity;

/** Whether a microphone may be hearing us. Every bus of this process shares the speakers. */
export function isSpeaking(): boolean {
  return speaking > 0 || performance.now() - spokeAt < ECHO_MS;
}

/** Ends when the text has been spoken, and gives the program that spoke it. */
export function speak(text: string, signal: AbortSignal): Promise<string> {
  speaking++;
  return say(text, signal).finally(() => {
    speaking--;
    spokeAt = performance.now();
  });
}

async function say(text: string, signal: AbortSignal): Promise<string> {
  for (const { command, hush: [hush, ...hushArgs] = [] } of voices()) {
    const ran = await runProgram(command, { input: asPlainText(text), signal }).catch((error) => {
      if (error.code !== "ENOENT") throw error;
    });
    if (!ran) continue;
    if (signal.aborted && hush) spawn(hush, hushArgs, { stdio: "ignore" }).on("error", () => {});
    // espeak exits with 0 even when it could not play a sound.
    const complaint = ran.stderr.text.split("\n").findLast((line) => /^error\b/i.test(line));
    if (ran.status === 0 && !complaint) return command[0] as string;
    const why = show(complaint ?? ran.stderr.text, 200);
    throw new CommandError("failed", `${command[0]} could not speak (${why}). Check that there is a sound output`);
  }
  throw new CommandError("unsupported", NO_VOICE);
}
