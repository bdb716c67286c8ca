import type { Site } from "../../test/support/web-site.ts";

export const FIELDS: string[] = [
  "First name",
  "Last name",
  "Email",
  "Phone",
  "Company",
  "Street",
  "City",
  "Region",
  "Postcode",
  "Notes",
];

/** Different in each round, so that no round can pass on an earlier one's work. */
export function valuesFor(round: number): string[] {
  return [
    "Ada",
    "Lovelace",
    "ada@example.com",
    "555 0100",
    "Engines Ltd",
    "12 King Road",
    "London",
    "Middlesex",
    "SW1 4AA",
    "Call first",
  ].map((value) => `${value}${round}`);
}

const HTML = `<title>Contact</title><h1>Contact</h1>
${FIELDS.map((name, index) => `<p><label>${name} <input id="f${index}" oninput="state[${index}] = this.value"></label>`).join("")}
<p><button id="save" onclick="saved.textContent = ++clicks">Save</button> <output id="saved"></output>
<script>var state = [], clicks = 0</script>`;

export interface FormPage {
  url: string;
  /** Throws unless the app has seen exactly one more click. */
  clicked(): Promise<void>;
  /** Throws unless the app's state holds this round's values. */
  filled(round: number): Promise<void>;
}

/** A copy of the form for one contender, which the app's own state judges. */
export function formPage(site: Site): FormPage {
  const path = site.add(HTML);
  const expectState = async (code: string, wanted: unknown): Promise<void> => {
    const [seen, right] = [JSON.stringify(await site.evaluate(path, code)), JSON.stringify(wanted)];
    if (seen !== right) throw new Error(`The app at ${path} has ${seen}, not ${right}`);
  };
  return {
    url: site.origin + path,
    clicked: (): Promise<void> => expectState("[clicks, clicks = 0][0]", 1),
    filled: (round: number): Promise<void> => expectState("state", valuesFor(round)),
  };
}
