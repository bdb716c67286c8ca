import "@shoelace-style/shoelace/dist/themes/light.css";
import "@shoelace-style/shoelace/dist/shoelace.js";

document.getElementById("app").innerHTML = `<form style="display: grid; grid-template-columns: 1fr 1fr; gap: 16px">
  <sl-input name="email" label="Email" type="email"></sl-input>
  <sl-textarea name="bio" label="Bio"></sl-textarea>
  <sl-select name="team" label="Team"><sl-option value="red">Red team</sl-option><sl-option value="blue">Blue team</sl-option></sl-select>
  <sl-select name="days" label="Days" multiple><sl-option value="mo">Monday</sl-option><sl-option value="tu">Tuesday</sl-option><sl-option value="we">Wednesday</sl-option></sl-select>
  <sl-checkbox name="remote">Remote</sl-checkbox>
  <sl-switch name="alerts" checked>Alerts</sl-switch>
  <sl-radio-group name="shift" label="Shift"><sl-radio value="early">Early</sl-radio><sl-radio value="late">Late</sl-radio></sl-radio-group>
  <sl-range name="hours" label="Hours" max="60"></sl-range>
  <sl-input name="badge" label="Badge" value="A1" readonly></sl-input>
  <sl-rating label="Mood"></sl-rating>
  <sl-tree><sl-tree-item>Offices<sl-tree-item>Lisbon</sl-tree-item></sl-tree-item></sl-tree>
  <sl-button type="submit">Send</sl-button>
</form>
<sl-dialog label="Sure?"><sl-button slot="footer">Yes</sl-button></sl-dialog>`;

const [form, dialog] = document.querySelectorAll("form, sl-dialog");
const seen = {};
form.addEventListener("submit", (event) => [event.preventDefault(), dialog.show()]);
dialog.firstChild.addEventListener("click", () => Object.assign(seen, { sent: true }));
form.addEventListener("sl-selection-change", ({ detail }) =>
  Object.assign(seen, { office: detail.selection[0].textContent }),
);
Object.defineProperty(window, "state", {
  get: () => ({
    ...Object.fromEntries(new FormData(form)),
    days: new FormData(form).getAll("days"),
    mood: form.querySelector("sl-rating").value,
    ...seen,
  }),
});
