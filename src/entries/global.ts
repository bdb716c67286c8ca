import * as page from "./page.ts";

Object.assign(window, page);
