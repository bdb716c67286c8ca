/** The code of `main.ts`, bundled by the build. */
declare const deviceScript: string;
export default deviceScript;
