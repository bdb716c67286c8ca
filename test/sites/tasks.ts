import { numbered, PEOPLE } from "./apps/data.js";

/**
 * A script, and what the app's own state must then hold. With `refused`, the app will not take it: the script must
 * fail in those words, and the state must be as given. With `result`, the last statement must also give that.
 */
export interface Task {
  script: string;
  state: Record<string, unknown>;
  result?: unknown;
  refused?: RegExp;
  /** What the page surface says where synthetic events cannot do it. */
  beyondPage?: RegExp;
  /** For the page surface, where the script would only wait longer to fail. */
  pageScript?: string;
}

const BY_KEYS = /cannot be set directly/;
const CODE = 'function f(a) {\n    return [a, "ß"];\n}\nend';
const code = JSON.stringify(CODE);

function task(script: string, state: Task["state"], more: Partial<Task> = {}): Task {
  return { script, state, ...more };
}

const TWO_TODOS = 'fill "What needs to be done?" Milk; k ret; fill "What needs to be done?" Eggs; k ret';

export const TASKS: Record<string, Task[]> = {
  mui: [
    task('fill Name "Åda 你好"', { name: "Åda 你好" }),
    task("fill Code abc", { code: "" }, { refused: /holds ""/ }),
    task("select Size Large", { size: "Large" }),
    task("select Size Huge", { size: "" }, { refused: /is disabled/ }),
    task('fill Toppings "Ham, Egg" Name after', { toppings: ["Ham", "Egg"], name: "after" }),
    task("fill Fruit Grape", { fruit: "Grape" }),
    task("fill Fruit Gra", { fruit: null }, { refused: /no option "Gra"; it offers "Grape" "Grapefruit"/ }),
    task("fill Volume 75", { volume: 75 }),
    task("fill Newsletter on; click Billing", { news: true, tab: 1 }),
    task('click "4 Stars"', { stars: 4 }),
    task("click Actions; click Archive", { archived: true }),
    task("click Publish 500ms", { published: undefined }, { refused: /is disabled/ }),
    task('click Delete in row "Grace"; click Delete', { users: ["Ada", "Linus"] }),
    task("click Delete", { asking: undefined }, { refused: /matches 3/ }),
    task('click Delete in row "Ada"; fill Name x 1s', { name: "" }, { refused: /covered by dialog/ }),
  ],
  radix: [
    task("select Fruit Cherry", { fruit: "Cherry" }),
    task('click File; click "Wrap lines"', { wrap: true }),
    task('click File; click Export; click "As PDF"', { format: "pdf" }),
    task("fill Zoom 65", { zoom: 65 }, { beyondPage: BY_KEYS }),
    task("fill Zoom 500", { zoom: undefined }, { refused: /takes 0 to 100|cannot be set directly/ }),
    task('fill "Accept terms" on Density Roomy', { terms: true, density: "Roomy" }),
    task("click notes.txt right; click Rename", { renamed: true }),
    task("click Advanced; fill Proxy socks", { proxy: "socks" }),
    task("click Share; click Share", { shared: true }),
    task("fill Favourite Grape", { favourite: "grape" }),
    task("fill Favourite Kiwi", { favourite: undefined }, { refused: /no option "Kiwi"/ }),
    task('select Basket "Apple, Cherry"; select Basket Apple', { basket: ["apple", "cherry"] }),
    task("select Supplier Banana", { supplier: "banana" }),
    task('click "Order 150" 30s', { order: 150 }, { beyondPage: /not found/, pageScript: 'click "Order 150" 1s' }),
    task("read Orders rows", {}, { result: numbered("Order", 300), beyondPage: /only the rows in view/ }),
  ],
  element: [
    task("fill Title Hello", { title: "Hello" }),
    task('fill Title "Far too long a title"', { title: "Far too long" }, { refused: /holds "Far too long"/ }),
    task("select Fruit Pineapple", { fruit: "Pineapple" }),
    task('select Tags "Apple, Grape"', { tags: ["Apple", "Grape"] }),
    task('select City "City 60"', { city: "City 60" }, { beyondPage: /no option/ }),
    task("fill Day 2027-03-15; k ret", { day: "2027-03-15" }),
    task("fill Seats 4", { seats: 4 }),
    task("fill Seats 40", { seats: 10 }, { refused: /"10"/ }),
    task("fill Level 72", { level: 72 }, { beyondPage: BY_KEYS }),
    task("fill Live on Plan Pro", { live: true, plan: "Pro" }),
    task("click Place; click Europe; click Rome", { place: ["Europe", "Rome"] }),
    task('fill checkbox "Select this row" in row "Person 2" on', { chosen: ["Person 2"] }),
    task("click src; click main.ts", { node: "main.ts" }),
    task('hover Account; click "Sign out"', { command: "out" }),
    task('click "4"', { page: 4 }),
  ],
  shoelace: [
    task('fill Email a@b.co Bio "one\\ntwo"', { email: "a@b.co", bio: "one\ntwo" }),
    task('select Team "Blue team"', { team: "blue" }),
    task('select Days "Monday, Wednesday"', { days: ["mo", "we"] }),
    task("fill Remote on Alerts off Shift Late", { remote: "on", alerts: undefined, shift: "late" }),
    task("fill Hours 38", { hours: "38" }),
    task("fill Badge B2 500ms", { badge: "A1" }, { refused: /read-only/ }),
    task("fill Mood 3", { mood: 3 }, { beyondPage: BY_KEYS }),
    task("click Offices; k right; click Lisbon", { office: "Lisbon" }),
    task("click Send; click Yes", { sent: true }),
  ],
  jquery: [
    task('select "Search fruit" Apricot', { picked: "Apricot" }),
    task('click Date; click link "15"', { date: "Mon Mar 15 2027" }),
    task("fill Count 12", { count: 12 }),
    task("select Speed Fast", { speed: "Fast" }),
    task("select Crop Cherry", { crop: "Cherry" }),
    task('select Mix "Apple, Banana"', { mix: ["Apple", "Banana"] }),
    task("fill Phone 5551234567", { phone: "5551234567" }),
    task("fill Phone call-me", { phone: "" }, { refused: /holds/ }),
    task("drag Wash Slice", { steps: ["Peel", "Slice", "Wash"] }),
    task("drag Review Plan", { done: ["Plan", "Review"] }),
    task("drag Card Bin", { binned: true }),
    task("click Settings; fill Nickname Ace; click Apply", { nickname: "Ace" }),
    task("click Age", { first: "Person 35" }),
    task('fill Search "Person 23"; wf !"Person 1"', { first: "Person 23" }),
    task(
      "click Next; read table rows",
      { first: "Person 11" },
      { result: PEOPLE.slice(10, 20).map(({ name, age }) => ({ Name: name, Age: `${age}` })) },
    ),
  ],
  editors: [
    task(`fill Query ${code}`, { code: CODE }),
    task('fill Query ""', { code: "" }),
    task('fill Article "One\\nTwo"', { prose: 'doc(paragraph("One"), paragraph("Two"))' }),
    task('fill Article Bold; k c-a; click "Toggle strong style"', { prose: 'doc(paragraph(strong("Bold")))' }),
  ],
  monaco: [
    task(`fill Source ${code}`, { source: CODE }, { beyondPage: BY_KEYS }),
    task('fill Source ""', { source: "" }, { beyondPage: BY_KEYS }),
    task("fill Output changed", { output: "fixed" }, { refused: /holds "fixed"|cannot be set directly/ }),
  ],
  swagger: [
    task('click "GET /api Find pets"; click "Try it out"; fill limit 5 status sold; click Execute', {
      query: "?limit=5&status=sold",
    }),
    task(`click "Add a pet"; click "Try it out"; fill field "" '{"name":"Rex"}'; click Execute`, {
      body: '{"name":"Rex"}',
    }),
    task(
      'click Authorize; fill Value k1; click "Apply credentials"; click Close; click "Find pets"; click "Try it out"; click Execute',
      { key: "k1" },
    ),
  ],
  json: [
    task('fill field "Oslo" Rome', { city: "Rome" }),
    task('click "Expand all fields"; fill field "Ada" Grace', { owner: { name: "Grace" } }),
    task(`click "Tree ▾"; click Code; fill "Cursor at row 1" '{"a":[1]}'`, { a: [1] }, { beyondPage: BY_KEYS }),
  ],
  slides: [
    task('click "next slide"; wf Results; k right', { slide: 2 }),
    task('click "Skip to the end"', { slide: 2 }),
  ],
  todo: [
    task(TWO_TODOS, { todos: ["Milk", "Eggs"] }),
    task(`${TWO_TODOS}; fill checkbox "Eggs" on`, { todos: ["Milk", "x Eggs"] }),
    task(`${TWO_TODOS}; hover Milk; click "destroy icon" 2s`, { todos: ["Eggs"] }, { beyondPage: /not found/ }),
    task(`${TWO_TODOS}; click txt "Milk" 2; k c-a; k "Oat milk\\n"`, { todos: ["Oat milk", "Eggs"] }),
  ],
};
