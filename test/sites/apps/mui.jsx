import * as M from "@mui/material";
import { useState } from "react";
import { createRoot } from "react-dom/client";
import { FRUITS } from "./data.js";

function App() {
  const [state, setState] = useState({
    name: "",
    code: "",
    size: "",
    toppings: [],
    fruit: null,
    volume: 30,
    tab: 0,
    news: false,
    stars: 2,
    users: ["Ada", "Grace", "Linus"],
  });
  const [menu, setMenu] = useState(null);
  const set = (change) => setState((old) => ({ ...old, ...change }));
  window.state = state;
  const items = (names) =>
    names.map((name) => (
      <M.MenuItem key={name} value={name} disabled={name === "Huge"}>
        {name}
      </M.MenuItem>
    ));
  return (
    <M.Box sx={{ display: "grid", gridTemplateColumns: "1fr 1fr", gap: 2, p: 2 }}>
      <M.TextField label="Name" value={state.name} onChange={(e) => set({ name: e.target.value })} />
      <M.TextField
        label="Code"
        value={state.code}
        onChange={(e) => /^\d*$/.test(e.target.value) && set({ code: e.target.value })}
      />
      <M.TextField select label="Size" value={state.size} onChange={(e) => set({ size: e.target.value })}>
        {items(["Small", "Large", "Huge"])}
      </M.TextField>
      <M.TextField
        select
        label="Toppings"
        slotProps={{ select: { multiple: true } }}
        value={state.toppings}
        onChange={(e) => set({ toppings: e.target.value })}
      >
        {items(["Ham", "Olives", "Egg"])}
      </M.TextField>
      <M.Autocomplete
        options={FRUITS}
        value={state.fruit}
        onChange={(_, fruit) => set({ fruit })}
        renderInput={(params) => <M.TextField {...params} label="Fruit" />}
      />
      <M.Slider aria-label="Volume" value={state.volume} onChange={(_, volume) => set({ volume })} />
      <M.FormControlLabel
        label="Newsletter"
        control={<M.Switch checked={state.news} onChange={(_, news) => set({ news })} />}
      />
      <M.Rating name="stars" value={state.stars} onChange={(_, stars) => set({ stars })} />
      <M.Tabs value={state.tab} onChange={(_, tab) => set({ tab })}>
        <M.Tab label="Profile" />
        <M.Tab label="Billing" />
      </M.Tabs>
      <div>
        <M.Button onClick={(e) => setMenu(e.currentTarget)}>Actions</M.Button>
        <M.Button disabled onClick={() => set({ published: true })}>
          Publish
        </M.Button>
      </div>
      <M.Menu open={!!menu} anchorEl={menu} onClose={() => setMenu(null)}>
        <M.MenuItem onClick={() => [set({ archived: true }), setMenu(null)]}>Archive</M.MenuItem>
      </M.Menu>
      <M.Table size="small">
        <M.TableBody>
          {state.users.map((user) => (
            <M.TableRow key={user}>
              <M.TableCell>{user}</M.TableCell>
              <M.TableCell>
                <M.Button onClick={() => set({ asking: user })}>Delete</M.Button>
              </M.TableCell>
            </M.TableRow>
          ))}
        </M.TableBody>
      </M.Table>
      <M.Dialog open={!!state.asking}>
        <M.DialogTitle>Delete {state.asking}?</M.DialogTitle>
        <M.Button onClick={() => set({ asking: "", users: state.users.filter((user) => user !== state.asking) })}>
          Delete
        </M.Button>
      </M.Dialog>
    </M.Box>
  );
}

createRoot(document.getElementById("app")).render(<App />);
