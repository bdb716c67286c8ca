import { describe } from "vitest";
import { conformance } from "../conformance/suite.ts";
import { sceneRig, useStage } from "./support/rig.ts";
import { Session } from "./support/session.ts";

describe("sway", () => {
  const stage = useStage(() => Session.sway());
  conformance("sway", sceneRig(stage), /clicking|typing|filling/);
});

describe("mutter", () => {
  const stage = useStage(() => Session.mutter());
  conformance("mutter", sceneRig(stage, true), /clicking|typing|filling/);
});
