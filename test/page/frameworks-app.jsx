import { Checkbox, Dialog, DropdownMenu, Select } from "radix-ui";
import { useState } from "react";
import { createRoot } from "react-dom/client";
import { createApp, reactive } from "vue/dist/vue.esm-browser.js";

function App() {
  const [state, setState] = useState({ name: "", bio: "", plan: "Free", news: false, day: "", size: "1", digits: "" });
  const set = (change) => setState((before) => ({ ...before, ...change }));
  const bind = (key) => ({
    "data-action": `react-${key}`,
    value: state[key],
    onChange: (event) => set({ [key]: event.target.value }),
  });
  window.react = state;
  return (
    <>
      <input {...bind("name")} />
      <textarea {...bind("bio")} />
      <input type="date" {...bind("day")} />
      <input type="range" {...bind("size")} />
      <input
        {...bind("digits")}
        onChange={({ target }) => /^\d*$/.test(target.value) && set({ digits: target.value })}
      />
      <select {...bind("plan")}>
        <option>Free</option>
        <option>Pro</option>
      </select>
      <input
        type="checkbox"
        data-action="react-news"
        checked={state.news}
        onChange={({ target }) => set({ news: target.checked })}
      />
      <DropdownMenu.Root>
        <DropdownMenu.Trigger>More</DropdownMenu.Trigger>
        <DropdownMenu.Portal>
          <DropdownMenu.Content>
            <DropdownMenu.Item onSelect={() => set({ menu: "archive" })}>Archive</DropdownMenu.Item>
            <DropdownMenu.Sub>
              <DropdownMenu.SubTrigger>Move to</DropdownMenu.SubTrigger>
              <DropdownMenu.SubContent>
                <DropdownMenu.Item onSelect={() => set({ menu: "inbox" })}>Inbox</DropdownMenu.Item>
              </DropdownMenu.SubContent>
            </DropdownMenu.Sub>
          </DropdownMenu.Content>
        </DropdownMenu.Portal>
      </DropdownMenu.Root>
      <Dialog.Root onOpenChange={(open) => set({ open })}>
        <Dialog.Trigger>Edit</Dialog.Trigger>
        <Dialog.Portal>
          <Dialog.Overlay style={{ position: "fixed", inset: 0 }} />
          <Dialog.Content aria-describedby={undefined} style={{ position: "fixed", inset: 100, background: "#fff" }}>
            <Dialog.Title>Order</Dialog.Title>
            <Select.Root onValueChange={(fruit) => set({ fruit })}>
              <Select.Trigger aria-label="Fruit">
                <Select.Value placeholder="Choose" />
              </Select.Trigger>
              <Select.Portal>
                <Select.Content style={{ background: "#fff" }}>
                  <Select.Viewport>
                    {["Apple", "Pear", "Plum"].map((name) => (
                      <Select.Item key={name} value={name}>
                        <Select.ItemText>{name}</Select.ItemText>
                      </Select.Item>
                    ))}
                  </Select.Viewport>
                </Select.Content>
              </Select.Portal>
            </Select.Root>
            <Checkbox.Root onCheckedChange={(gift) => set({ gift })}>Gift</Checkbox.Root>
            <Dialog.Close>Finish</Dialog.Close>
          </Dialog.Content>
        </Dialog.Portal>
      </Dialog.Root>
    </>
  );
}

createRoot(document.getElementById("r")).render(<App />);

window.vue = reactive({ name: "", lazy: "", age: 0, plan: "Free", tags: [], side: "" });
createApp({
  setup: () => ({ s: window.vue }),
  template: `<input data-action="vue-name" v-model="s.name"><input data-action="vue-lazy" v-model.lazy="s.lazy">
    <input data-action="vue-age" type="number" v-model="s.age">
    <select data-action="vue-plan" v-model="s.plan"><option>Free</option><option>Pro</option></select>
    <input data-action="vue-tag" type="checkbox" value="red" v-model="s.tags"><input data-action="vue-side" type="radio" value="left" v-model="s.side">`,
}).mount("#v");
