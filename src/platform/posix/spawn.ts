import { ABI } from "./abi.js";
import { cFunction, scratch, systemError } from "./libc.js";

const spawn = cFunction("int posix_spawn(void *, const char *, void *, void *, const char **, const char **)");
const actionsInit = cFunction("int posix_spawn_file_actions_init(void *)");
const actionsDup = cFunction("int posix_spawn_file_actions_adddup2(void *, int, int)");
const actionsDestroy = cFunction("int posix_spawn_file_actions_destroy(void *)");
const attributesInit = cFunction("int posix_spawnattr_init(void *)");
const attributesFlags = cFunction("int posix_spawnattr_setflags(void *, short)");
const attributesDefaults = cFunction("int posix_spawnattr_setsigdefault(void *, void *)");
const attributesDestroy = cFunction("int posix_spawnattr_destroy(void *)");

const POSIX_SPAWN_SETSIGDEF = 4;

/**
 * Starts a program in a new session, with these as its standard streams, no environment and no signal ignored.
 * Node's `spawn` would copy this whole process first, and reports death by a real-time signal as status 0.
 */
export function spawnInSession(argv: string[], streams: [number, number, number]): number {
  const [actions, attributes] = [Buffer.alloc(512), Buffer.alloc(512)];
  // `sigfillset` leaves out two signals of glibc's own, which the program would then ignore.
  const signals = Buffer.alloc(128, 0xff);
  actionsInit(actions);
  for (const [target, source] of streams.entries()) actionsDup(actions, source, target);
  attributesInit(attributes);
  attributesDefaults(attributes, signals);
  attributesFlags(attributes, POSIX_SPAWN_SETSIGDEF | ABI.POSIX_SPAWN_SETSID);
  const errno = spawn(scratch, argv[0], actions, attributes, [...argv, null], [null]);
  actionsDestroy(actions);
  attributesDestroy(attributes);
  if (errno !== 0) throw systemError("posix_spawn", errno);
  return scratch.readInt32LE(0);
}
