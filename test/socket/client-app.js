import * as page from "clx-agent/page";
import * as socket from "clx-agent/socket";

Object.assign(window, page, socket);
