/** The code of `frame/main.ts`, bundled by the build. */
declare const frameScript: string;
export default frameScript;
