export type * from "./client/options.js";
export { Terminal } from "./client/terminal.js";
export { connect, Terminals } from "./client/terminals.js";
export { type ErrorCode, TermcueError } from "./protocol/errors.js";
export type { AllEnded, AnyReply, NoCue, TerminalEvent } from "./protocol/news.js";
export type * from "./protocol/types.js";
