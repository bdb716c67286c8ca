/** Runs in the main world of each of the browser's frames, before the page's own scripts. */
import { installDevices } from "./install.ts";

declare const clxMidiNames: string[];

installDevices(clxMidiNames);
