import $ from "jquery";

// Plug-ins look for it here as they load.
Object.assign(window, { $, jQuery: $ });
