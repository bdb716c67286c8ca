export { type CommandSocket, connectCommandSocket, type SocketOptions, type SocketStatus } from "../socket/client.ts";
export type { Message as SocketMessage, Reply as SocketReply } from "../socket/protocol.ts";
