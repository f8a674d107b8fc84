import type { Verb } from "./verb.js";
import * as verbs from "./verbs/index.js";

/** The help begins with these. Any other verb follows them, by the alphabet. */
const FIRST: Verb[] = [
  verbs.run,
  verbs.open,
  verbs.send,
  verbs.press,
  verbs.wait,
  verbs.screen,
  verbs.read,
  verbs.history,
  verbs.ls,
  verbs.events,
  verbs.kill,
  verbs.restart,
  verbs.resize,
  verbs.click,
  verbs.exportVerb,
  verbs.install,
  verbs.ask,
  verbs.attach,
  verbs.agent,
  verbs.terminal,
  verbs.status,
  verbs.stop,
  verbs.doctor,
];

export const VERBS: Verb[] = [...new Set([...FIRST, ...Object.values(verbs)])];
