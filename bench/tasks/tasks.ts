/**
 * Each task, as the shortest correct script that we found for each tool, one string a turn. Turns end at the same
 * places for all: where the next step cannot be foreseen. A peer looks again only if it has another step to take.
 */
export interface Task {
  name: string;
  /** One of the site suite's apps. */
  app: string;
  ask: string;
  answer: string;
  /** The answer must be read off the screen, so every tool ends with a turn for it, and must have shown this. */
  question?: RegExp;
  /** What the app's own state must then hold. */
  state: Record<string, unknown>;
  clx: string[];
  /** Commands for one `batch`. */
  agentBrowser: string[];
  /** Calls on the page, for one run-code call. */
  playwright: string[];
}

const LOOK = "snapshot -i --delta";

export const TASKS: Task[] = [
  {
    name: "Swagger UI: call an operation",
    app: "swagger",
    ask: "Ask the API for 5 sold pets.",
    answer: "Sent",
    state: { query: "?limit=5&status=sold" },
    clx: ['click «"GET /api»\nclick "Try it out"', "fill limit 5 status sold\nclick Execute"],
    agentBrowser: [
      `click @«"GET /api»; wait --text Try; find text Try click; ${LOOK}`,
      'fill @«textbox "limit"» 5; select @«combobox» sold; click @«"Execute"»',
    ],
    playwright: [
      `click('«"GET /api»'); click('text=Try it out'); snapshot`,
      `fill('«textbox "limit"»','5'); selectOption('«combobox»','sold'); click('«"Execute"»')`,
    ],
  },
  {
    name: "Swagger UI: sign in and post",
    app: "swagger",
    ask: "With the API key k1, add a pet named Rex.",
    answer: "Added Rex",
    state: { key: "k1", body: '{"name":"Rex"}' },
    clx: [
      'click «"POST /api»\nclick "Try it out"\nclick Authorize',
      'fill «field» k1\nclick «"Apply credentials"»\nclick «"Close"»',
      `fill «field» '{"name":"Rex"}'\nclick Execute`,
    ],
    agentBrowser: [
      `click @«"POST /api»; wait --text Try; find text Try click; click @«"Authorize"»; ${LOOK}`,
      `fill @«textbox "Value» k1; click @«"Apply credentials"»; click @«"Close"»; ${LOOK}`,
      'fill @«textbox» {\\"name\\":\\"Rex\\"}; click @«"Execute"»',
    ],
    playwright: [
      `click('«"POST /api»'); click('text=Try it out'); click('«"Authorize"»'); snapshot`,
      `fill('«textbox "Value»','k1'); click('«"Apply credentials"»'); click('«"Close"»'); snapshot`,
      `fill('«textbox»','{"name":"Rex"}'); click('«"Execute"»')`,
    ],
  },
  {
    name: "TodoMVC: add three, finish one",
    app: "todo",
    ask: "Add Milk, Eggs and Bread, and mark Eggs as done.",
    answer: "Done",
    state: { todos: ["Milk", "x Eggs", "Bread"] },
    clx: ['k "Milk\\nEggs\\nBread\\n"', 'click «checkbox "Eggs»'],
    agentBrowser: [
      `fill @«textbox» Milk; press Enter; fill @«textbox» Eggs; press Enter; fill @«textbox» Bread; press Enter; ${LOOK}`,
      "click @«checkbox»3",
    ],
    playwright: ["keyboard.type('Milk\\nEggs\\nBread\\n'); snapshot", "click('«checkbox»3')"],
  },
  {
    name: "JSONEditor: change three values",
    app: "json",
    ask: "Set city to Rome, open to true, and the owner's name to Grace.",
    answer: "Changed",
    state: { city: "Rome", open: true, owner: { name: "Grace" } },
    clx: ['fill «"Oslo"» Rome «checkbox» on\nclick «"Expand all»', 'fill «"Ada"» Grace'],
    agentBrowser: [
      `dblclick @«generic "Oslo"»; keyboard type Rome; click @«checkbox»; click @«"Expand all»; ${LOOK}`,
      'dblclick @«generic "Ada"»; keyboard type Grace',
    ],
    playwright: [
      `fill('text=Oslo','Rome'); click('«checkbox»'); click('«"Expand all»'); snapshot`,
      "fill('text=Ada','Grace')",
    ],
  },
  {
    name: "Material UI: fill a form",
    app: "mui",
    ask: "Set the name to Ada Lovelace, the code to 42, the size to Large and the fruit to Cherry, and take the newsletter.",
    answer: "Filled in",
    state: { name: "Ada Lovelace", code: "42", size: "Large", fruit: "Cherry", news: true },
    clx: ['fill Name "Ada Lovelace" Code 42 Size Large Fruit Cherry Newsletter on'],
    agentBrowser: [
      'fill @«textbox "Name"» "Ada Lovelace"; fill @«textbox "Code"» 42; click @«combobox "Fruit"»; find text Cherry click; click @«switch»; click @«combobox "Size"»; wait 300; find text Large click',
    ],
    playwright: [
      `fill('«textbox "Name"»','Ada Lovelace'); fill('«textbox "Code"»','42'); click('«combobox "Fruit"»'); click('text=Cherry'); click('«switch»'); click('«combobox "Size"»'); click('text=Large')`,
    ],
  },
  {
    name: "Material UI: delete a row",
    app: "mui",
    ask: "Open the Billing tab, and delete Grace.",
    answer: "Deleted Grace",
    state: { tab: 1, users: ["Ada", "Linus"] },
    clx: ['click Billing\nclick «"Delete"»2', 'click «btn "Delete"»'],
    agentBrowser: [`click @«"BILLING"»; click @«button "DELETE"»2; ${LOOK}`, 'click @«button "DELETE"»'],
    playwright: [`click('«"Billing"»'); click('«button "Delete"»2'); snapshot`, `click('«dialog» >> button')`],
  },
  {
    name: "DataTables: look a value up",
    app: "jquery",
    ask: "How old is Person 23?",
    answer: "38",
    question: /\b38\b/,
    state: { first: "Person 23" },
    clx: ['fill «"Search:"» "Person 23"'],
    agentBrowser: [`fill @«"Search:"» "Person 23"; wait --text "Person 23"; ${LOOK}`],
    playwright: [`fill('«"Search:"»','Person 23'); waitForSelector('text=Person 23'); snapshot`],
  },
  {
    name: "jQuery UI: a dialog and a form",
    app: "jquery",
    ask: "Set the count to 12, the speed to Fast and the phone to 5551234567, and in the settings the nickname to Ace.",
    answer: "Set",
    state: { count: 12, speed: "Fast", phone: "5551234567", nickname: "Ace" },
    clx: ["fill Count 12 Speed Fast Phone 5551234567\nclick Settings", "fill Nickname Ace\nclick Apply"],
    agentBrowser: [
      `fill @«"Count"» 12; click @«: Slow»; press End; press Enter; fill @«textbox [»2 5551234567; click @«"Settings"»; ${LOOK}`,
      'fill @«"Nickname"» Ace; click @«"Apply"»',
    ],
    playwright: [
      `fill('«spinbutton»','12'); click('«combobox»'); click('role=option[name="Fast"]'); fill('«textbox [»','5551234567'); click('«"Settings"»'); snapshot`,
      `fill('«"Nickname"»','Ace'); click('«"Apply"»')`,
    ],
  },
  {
    name: "Element Plus: fill a form",
    app: "element",
    ask: "Title it Launch, with 4 seats, the Pro plan and Person 2, on 2027-03-15, with Cherry as the fruit.",
    answer: "Filled in",
    state: { title: "Launch", seats: 4, plan: "Pro", chosen: ["Person 2"], day: "2027-03-15", fruit: "Cherry" },
    clx: ['fill Title Launch Seats 4 Plan Pro «"Select this row"»2 on Day 2027-03-15 Fruit Cherry'],
    agentBrowser: [
      'fill @«"Title"» Launch; fill @«"Seats"» 4; click @«LabelText "Pro"»; click @«LabelText "Select this row"»2; fill @«"Day"» 2027-03-15; click @«generic "Select"»; wait 300; find role option click --name Cherry',
    ],
    playwright: [
      `fill('«"Title"»','Launch'); fill('«"Seats"»','4'); click('text=Pro'); click('«generic "Select this row"»2'); fill('«"Day"»','2027-03-15'); click('text=Fruit'); click('role=option[name="Cherry"]')`,
    ],
  },
  {
    name: "Shoelace: send a form",
    app: "shoelace",
    ask: "Sign up ada@example.com for the Blue team, remote, on the late shift.",
    answer: "Sent",
    state: { email: "ada@example.com", team: "blue", remote: "on", shift: "late", sent: true },
    clx: ['fill Email ada@example.com Remote on Shift Late Team "Blue team"\nclick Send', "click Yes"],
    agentBrowser: [
      `fill @«"Email"» ada@example.com; click @«"Remote"»; click @«"Late"»; click @«"Team"»; find text "Blue team" click; click @«button "Send"»; ${LOOK}`,
      'click @«button "Yes"»',
    ],
    playwright: [
      `fill('«"Email"»','ada@example.com'); click('«: Remote»'); click('«"Late"»'); click('«"Team"»'); click('text=Blue team'); click('«"Send"»'); snapshot`,
      `click('«"Yes"»')`,
    ],
  },
  {
    name: "Radix: menus and a hidden field",
    app: "radix",
    ask: "Accept the terms, choose Roomy and Cherry, set the proxy under Advanced to socks, and turn on File, Wrap lines.",
    answer: "Set",
    state: { terms: true, density: "Roomy", fruit: "Cherry", proxy: "socks", wrap: true },
    clx: [
      "fill «checkbox» on Density Roomy Fruit Cherry\nclick Advanced",
      'fill Proxy socks\nclick File\nclick "Wrap lines"',
    ],
    agentBrowser: [
      `click @«checkbox»; click @«radio "Roomy"»; click @«"Fruit"»; find text Cherry click; click @«"Advanced"»; ${LOOK}`,
      'fill @«"Proxy"» socks; click @«"File"»; find text "Wrap lines" click',
    ],
    playwright: [
      `click('«checkbox»'); click('«radio "Roomy"»'); click('«"Fruit"»'); click('text=Cherry'); click('«"Advanced"»'); snapshot`,
      `fill('«"Proxy"»','socks'); click('«"File"»'); click('text=Wrap lines')`,
    ],
  },
];
