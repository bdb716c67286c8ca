/** The language's pad examples and every other control, each with what `evtest` and the Gamepad API must show. */
export const PAD_EXAMPLES: [statement: string, evdev: string[], web: string[]][] = [
  [
    "p ls 1.0 0.0\np d:a\nw 500ms\np u:a",
    ["ABS_X 32767", "BTN_SOUTH 1", "BTN_SOUTH 0"],
    ["axis0 1", "button0 1", "button0 0"],
  ],
  ["p ls 0.5 -0.3", ["ABS_X 16384", "ABS_Y 9830"], ["axis0 0.5", "axis1 0.3"]],
  ["p rs 0.0 1.0", ["ABS_RY -32768"], ["axis3 -1"]],
  ["p lt 0.8", ["ABS_Z 204"], ["button6 0.8"]],
  ["p rt 1.0", ["ABS_RZ 255"], ["button7 1"]],
  ["p a", ["BTN_SOUTH 1", "BTN_SOUTH 0"], ["button0 1", "button0 0"]],
  ["p d:x", ["BTN_NORTH 1"], ["button2 1"]],
  ["p u:x", ["BTN_NORTH 0"], ["button2 0"]],
  ["p dp up", ["ABS_HAT0Y -1", "ABS_HAT0Y 0"], ["button12 1", "button12 0"]],
  [
    "p dp dr",
    ["ABS_HAT0X 1", "ABS_HAT0Y 1", "ABS_HAT0X 0", "ABS_HAT0Y 0"],
    ["button13 1", "button15 1", "button13 0", "button15 0"],
  ],
  [
    "p lt 0; p u:rt; p rs -1 0",
    ["ABS_Z 0", "ABS_RZ 0", "ABS_RX -32768", "ABS_RY 0"],
    ["button6 0", "button7 0", "axis2 -1", "axis3 0"],
  ],
  ...Object.entries({
    b: ["BTN_EAST 1", 1],
    y: ["BTN_WEST 1", 3],
    lb: ["BTN_TL 1", 4],
    rb: ["BTN_TR 1", 5],
    lt: ["ABS_Z 255", 6],
    rt: ["ABS_RZ 255", 7],
    back: ["BTN_SELECT 1", 8],
    start: ["BTN_START 1", 9],
    ls: ["BTN_THUMBL 1", 10],
    rs: ["BTN_THUMBR 1", 11],
    guide: ["BTN_MODE 1", 16],
    "dp down": ["ABS_HAT0Y 1", 13],
    "dp left": ["ABS_HAT0X -1", 14],
    "dp right": ["ABS_HAT0X 1", 15],
  }).map(([name, [press, index]]) => [
    `p ${name}`,
    [press, press.replace(/ .*/, " 0")],
    [`button${index} 1`, `button${index} 0`],
  ]),
  ...Object.entries({ ul: [-1, -1, 12, 14], ur: [1, -1, 12, 15], dl: [-1, 1, 13, 14] }).map(
    ([name, [x, y, ...both]]) => [
      `p dp ${name}`,
      [`ABS_HAT0X ${x}`, `ABS_HAT0Y ${y}`, "ABS_HAT0X 0", "ABS_HAT0Y 0"],
      [1, 0].flatMap((value) => both.map((index) => `button${index} ${value}`)),
    ],
  ),
];

/** It starts from where the examples leave the stick. */
export const LERP = "p ls ~0.0 0.0 300ms";

/** The language's MIDI examples, each with what `aseqdump` prints and with its bytes. */
export const MIDI_EXAMPLES: [statement: string, dump: string[], bytes: number[][]][] = [
  ["M n 60 100", ["Note on 0, note 60, velocity 100"], [[0x90, 60, 100]]],
  ["M o 60", ["Note off 0, note 60, velocity 0"], [[0x80, 60, 0]]],
  ["M cc 1 64", ["Control change 0, controller 1, value 64"], [[0xb0, 1, 64]]],
  ["M pb 8192", ["Pitch bend 0, value 0"], [[0xe0, 0, 64]]],
  ["M pb 16383 ch 16", ["Pitch bend 15, value 8191"], [[0xef, 127, 127]]],
  ["M pc 5", ["Program change 0, program 5"], [[0xc0, 5]]],
  [
    "M n 36 20ms ch 10",
    ["Note on 9, note 36, velocity 100", "Note off 9, note 36, velocity 0"],
    [
      [0x99, 36, 100],
      [0x89, 36, 0],
    ],
  ],
];
