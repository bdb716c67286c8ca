import { conformance } from "../conformance/suite.ts";
import { sceneRig, useStage } from "./support/rig.ts";
import { Session } from "./support/session.ts";

conformance("X11", sceneRig(useStage(() => Session.x11())));
