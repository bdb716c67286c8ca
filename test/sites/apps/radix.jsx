import { Accordion, Checkbox, ContextMenu, Dialog, DropdownMenu, RadioGroup, Select, Slider } from "radix-ui";
import { createRoot } from "react-dom/client";
import ReactSelect from "react-select";
import AsyncSelect from "react-select/async";
import { List } from "react-window";
import { FRUITS, numbered } from "./data.js";

window.state = {};
const keep = (name) => (value) => Object.assign(window.state, { [name]: value });
const options = FRUITS.map((label) => ({ label, value: label.toLowerCase() }));
const search = (text) =>
  new Promise((done) =>
    setTimeout(
      done,
      150,
      options.filter(({ label }) => label.includes(text)),
    ),
  );
const PANEL = { background: "white", border: "1px solid", padding: 8 };
const ORDERS = numbered("Order", 300);

function Order({ index, style, ariaAttributes }) {
  return (
    <div style={style} {...ariaAttributes}>
      <button type="button" onClick={() => keep("order")(index + 1)}>
        {ORDERS[index]}
      </button>
    </div>
  );
}

createRoot(document.getElementById("app")).render(
  <div style={{ display: "grid", gridTemplateColumns: "1fr 1fr", gap: 16, alignItems: "start" }}>
    <Select.Root onValueChange={keep("fruit")}>
      <Select.Trigger aria-label="Fruit">
        <Select.Value placeholder="Choose" />
      </Select.Trigger>
      <Select.Portal>
        <Select.Content style={PANEL}>
          <Select.Viewport>
            {FRUITS.map((name) => (
              <Select.Item key={name} value={name}>
                <Select.ItemText>{name}</Select.ItemText>
              </Select.Item>
            ))}
          </Select.Viewport>
        </Select.Content>
      </Select.Portal>
    </Select.Root>
    <DropdownMenu.Root>
      <DropdownMenu.Trigger>File</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content style={PANEL}>
          <DropdownMenu.CheckboxItem onCheckedChange={keep("wrap")}>Wrap lines</DropdownMenu.CheckboxItem>
          <DropdownMenu.Sub>
            <DropdownMenu.SubTrigger>Export</DropdownMenu.SubTrigger>
            <DropdownMenu.Portal>
              <DropdownMenu.SubContent style={PANEL}>
                <DropdownMenu.Item onSelect={() => keep("format")("pdf")}>As PDF</DropdownMenu.Item>
              </DropdownMenu.SubContent>
            </DropdownMenu.Portal>
          </DropdownMenu.Sub>
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
    <Slider.Root
      defaultValue={[20]}
      step={5}
      onValueChange={([value]) => keep("zoom")(value)}
      style={{ position: "relative", display: "flex", height: 20 }}
    >
      <Slider.Track style={{ flexGrow: 1, background: "#ccc" }} />
      <Slider.Thumb aria-label="Zoom" style={{ display: "block", width: 20, height: 20, background: "black" }} />
    </Slider.Root>
    <div>
      <Checkbox.Root id="terms" onCheckedChange={keep("terms")} style={{ width: 20, height: 20 }} />
      <label htmlFor="terms">Accept terms</label>
    </div>
    <RadioGroup.Root aria-label="Density" onValueChange={keep("density")}>
      {["Compact", "Roomy"].map((name) => (
        <span key={name}>
          <RadioGroup.Item id={name} value={name} style={{ height: 16 }} />
          <label htmlFor={name}>{name}</label>
        </span>
      ))}
    </RadioGroup.Root>
    <ContextMenu.Root>
      <ContextMenu.Trigger>notes.txt</ContextMenu.Trigger>
      <ContextMenu.Portal>
        <ContextMenu.Content style={PANEL}>
          <ContextMenu.Item onSelect={() => keep("renamed")(true)}>Rename</ContextMenu.Item>
        </ContextMenu.Content>
      </ContextMenu.Portal>
    </ContextMenu.Root>
    <Accordion.Root type="single">
      <Accordion.Item value="more">
        <Accordion.Trigger>Advanced</Accordion.Trigger>
        <Accordion.Content>
          <input placeholder="Proxy" onChange={(e) => keep("proxy")(e.target.value)} />
        </Accordion.Content>
      </Accordion.Item>
    </Accordion.Root>
    <Dialog.Root>
      <Dialog.Trigger>Share</Dialog.Trigger>
      <Dialog.Portal>
        <Dialog.Overlay style={{ position: "fixed", inset: 0, background: "#0008" }} />
        <Dialog.Content style={{ ...PANEL, position: "fixed", top: "40%", left: "40%" }}>
          <Dialog.Title>Share with</Dialog.Title>
          <Dialog.Close onClick={() => keep("shared")(true)}>Share</Dialog.Close>
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
    <div>
      <label htmlFor="one">Favourite</label>
      <ReactSelect inputId="one" options={options} onChange={({ value }) => keep("favourite")(value)} />
    </div>
    <div>
      <span>Basket</span>
      <ReactSelect isMulti options={options} onChange={(all) => keep("basket")(all.map(({ value }) => value))} />
    </div>
    <AsyncSelect aria-label="Supplier" loadOptions={search} onChange={({ value }) => keep("supplier")(value)} />
    <List
      aria-label="Orders"
      rowComponent={Order}
      rowCount={ORDERS.length}
      rowHeight={25}
      rowProps={{}}
      style={{ height: 300 }}
    />
  </div>,
);
