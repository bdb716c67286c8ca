import "./jquery-global.js";
import "jquery-ui/dist/jquery-ui.js";
import "jquery-ui/dist/themes/base/jquery-ui.css";
import "select2/dist/css/select2.css";
import DataTable from "datatables.net";
import IMask from "imask";
import select2 from "select2";
import Sortable from "sortablejs";
import { FRUITS, PEOPLE } from "./data.js";

select2(window, $);
const options = `<option></option>${FRUITS.map((name) => `<option>${name}</option>`).join("")}`;
$("#app").html(`<div style="display: grid; grid-template-columns: 1fr 1fr 1fr; gap: 12px">
  <p><label for="search">Search fruit</label> <input id="search"></p>
  <p><label for="date">Date</label> <input id="date"></p>
  <p><label for="count">Count</label> <input id="count"></p>
  <p><label for="speed">Speed</label> <select id="speed"><option>Slow</option><option>Fast</option></select></p>
  <p><label for="crop">Crop</label> <select id="crop" style="width: 200px">${options}</select></p>
  <p><label for="mix">Mix</label> <select id="mix" multiple style="width: 200px">${options}</select></p>
  <p>Phone <input id="phone"></p>
  <ul id="steps"><li>Wash</li><li>Peel</li><li>Slice</li></ul>
  <div><ul id="todo"><li>Write</li><li>Review</li></ul><ul id="done" style="padding: 10px 40px"><li>Plan</li></ul></div>
  <div><span id="card">Card</span><div id="bin" style="height: 50px; border: 1px solid">Bin</div></div>
  <button id="open">Settings</button>
</div>
<div id="dialog" title="Settings"><input aria-label="Nickname"></div>
<table id="people"></table>`);

const seen = {};
const keep = (change) => void Object.assign(seen, change);
const texts = (list) => [...$(list).children()].map((item) => item.textContent);
$("#search").autocomplete({ source: FRUITS, select: (_, { item }) => keep({ picked: item.value }) });
$("#date").datepicker({ defaultDate: new Date(2027, 2, 1) });
$("#count").spinner();
$("#speed").selectmenu();
$("#crop, #mix").select2();
$("#steps").sortable();
$("#card").draggable();
$("#bin").droppable({ drop: () => keep({ binned: true }) });
$("#dialog").dialog({
  autoOpen: false,
  modal: true,
  buttons: { Apply: () => keep({ nickname: $("#dialog input").val() }) },
});
$("#open").on("click", () => $("#dialog").dialog("open"));
for (const list of $("#todo, #done")) Sortable.create(list, { group: "work" });
const phone = IMask($("#phone")[0], { mask: "(000) 000-0000" });
const table = new DataTable("#people", {
  data: PEOPLE,
  order: [],
  columns: [
    { title: "Name", data: "name" },
    { title: "Age", data: "age" },
  ],
});

Object.defineProperty(window, "state", {
  get: () => ({
    ...seen,
    date: $("#date").datepicker("getDate")?.toDateString(),
    count: $("#count").spinner("value"),
    speed: $("#speed").val(),
    crop: $("#crop").val(),
    mix: $("#mix").val(),
    phone: phone.unmaskedValue,
    steps: texts("#steps"),
    done: texts("#done").sort(),
    first: table.rows({ page: "current" }).data()[0]?.name,
  }),
});
