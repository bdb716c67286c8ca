/** Runs in the main world of each of the browser's frames, before the page's own scripts. */
import { installDevices } from "./install.ts";
import { letGoWhenOrphaned } from "./orphaned.ts";

declare const clxDevices: { present: string[]; attached: boolean };

installDevices(clxDevices.present);
if (clxDevices.attached) letGoWhenOrphaned();
