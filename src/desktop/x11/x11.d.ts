/** The parts of the untyped `x11` package that are used here. */
declare module "x11" {
  import type { EventEmitter } from "node:events";
  import type { Socket } from "node:net";

  /** A request takes its arguments in the protocol's order, and then a callback if an answer is wanted. */
  export type Requests<Name extends string> = Record<Name, (...args: unknown[]) => void>;

  export interface Client
    extends EventEmitter,
      Requests<
        | "ChangeWindowAttributes"
        | "ConvertSelection"
        | "CreateWindow"
        | "DeleteProperty"
        | "DestroyWindow"
        | "GetGeometry"
        | "GetImage"
        | "GetInputFocus"
        | "GetModifierMapping"
        | "GetPointerMapping"
        | "GetProperty"
        | "GetWindowAttributes"
        | "GrabServer"
        | "InternAtom"
        | "QueryExtension"
        | "QueryKeymap"
        | "QueryPointer"
        | "QueryTree"
        | "RaiseWindow"
        | "SendClientMessage"
        | "SetInputFocus"
        | "TranslateCoordinates"
        | "UngrabServer"
        | "require"
      > {
    AllocID(): number;
    ReleaseID(id: number): void;
    atoms: Record<string, number>;
    screenNum: number | string;
    stream?: Socket;
    seq_num: number;
    replies: Record<number, unknown[]>;
    pack_stream: { put(request: Buffer): void; submit(expectsReply?: boolean): void; flush(): void };
  }

  export interface Display {
    screen: { root: number; root_depth: number }[];
  }

  const x11: {
    createClient(options: object, ready: (error: Error | undefined, display: Display) => void): Client;
    eventMask: Record<"PropertyChange" | "StructureNotify" | "SubstructureNotify" | "FocusChange", number>;
  };
  export default x11;
}

declare module "x11/lib/fdpass.js" {
  import type { Socket } from "node:net";

  /** A Unix socket that can send file descriptors. It closes each once it is sent. */
  export type FdSocket = Socket & { sendFds(bytes: Buffer, fds: number[], done: (error?: Error) => void): void };

  const fdpass: { connect(path: string): FdSocket | null };
  export default fdpass;
}
