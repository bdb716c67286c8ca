import { type PadControl, type PadState, padAtRest } from "../ports.ts";

/** The Gamepad API's standard order. */
const BUTTONS = "a b x y lb rb lt rt back start ls rs up down left right guide".split(" ") as PadControl[];
/** From where Chromium counts a trigger as pressed. */
const PRESSED = 30 / 255;

/** On the web, a stick's forward is negative. */
export function toStandard(state: PadState): Pick<Gamepad, "axes" | "buttons"> {
  return {
    axes: [state.lx, 0 - state.ly, state.rx, 0 - state.ry],
    buttons: BUTTONS.map((name) => ({ value: state[name], pressed: state[name] > PRESSED, touched: state[name] > 0 })),
  };
}

export function fromStandard({ axes: [lx = 0, ly = 0, rx = 0, ry = 0], buttons }: Gamepad): PadState {
  const state = { ...padAtRest(), lx, ly: -ly, rx, ry: -ry };
  for (const [index, name] of BUTTONS.entries()) state[name] = buttons[index]?.value ?? 0;
  return state;
}
