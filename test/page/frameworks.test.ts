import { useChromium } from "./chromium.ts";
import { frameworkTests } from "./frameworks.ts";

frameworkTests(useChromium());
