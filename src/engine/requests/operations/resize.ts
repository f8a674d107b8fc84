// Changing a terminal's size: for good, or while a viewer shows it.

import { requireControl } from "../../core/input/control.js";
import { checkSize } from "../../core/launch/checks.js";
import type { Operation } from "../operation.js";

export const resize: Operation<"resize"> = async ({ terminal, cols, rows }, call) => {
  const size = checkSize({ cols, rows });
  requireControl(terminal, call);
  await terminal.resize(size);
  return terminal.info;
};

export const fit: Operation<"fit", "viewers"> = async ({ terminal, cols, rows }, call, { viewers }) => {
  requireControl(terminal, call);
  await viewers.fit(call.caller, terminal, checkSize({ cols, rows }));
  return null;
};

export const unfit: Operation<"unfit", "viewers"> = async ({ terminal }, call, { viewers }) => {
  await viewers.unfit(call.caller, terminal);
  return null;
};
