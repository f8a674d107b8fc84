import type { Verb } from "./verb.js";
import { agent } from "./verbs/agent.js";
import { ask } from "./verbs/ask.js";
import { attach } from "./verbs/attach.js";
import { bridge } from "./verbs/bridge.js";
import { click } from "./verbs/click.js";
import { doctor } from "./verbs/doctor.js";
import { exportVerb } from "./verbs/export.js";
import { install } from "./verbs/install.js";
import { kill } from "./verbs/kill.js";
import { ls } from "./verbs/ls.js";
import { open } from "./verbs/open.js";
import { press } from "./verbs/press.js";
import { read } from "./verbs/read.js";
import { resize } from "./verbs/resize.js";
import { run } from "./verbs/run.js";
import { screen } from "./verbs/screen.js";
import { send } from "./verbs/send.js";
import { status } from "./verbs/status.js";
import { stop } from "./verbs/stop.js";
import { terminal } from "./verbs/terminal.js";
import { wait } from "./verbs/wait.js";

/** In the order of the help. */
export const VERBS: Verb[] = [
  run,
  open,
  send,
  press,
  wait,
  screen,
  read,
  ls,
  kill,
  resize,
  click,
  exportVerb,
  install,
  ask,
  attach,
  agent,
  terminal,
  status,
  stop,
  doctor,
  bridge,
];
