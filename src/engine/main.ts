// The engine's process. The keeper starts it with the state folder and its own boot id, and their link as descriptors 3
// (from the keeper) and 4 (to it).

import { Socket } from "node:net";
import { platform } from "../platform/index.js";
import { Channel } from "../protocol/channel.js";
import { TermcueError } from "../protocol/errors.js";
import type { EngineMethods, HeldProgram, StampedEvent } from "../protocol/keeper.js";
import { DEFAULTS, setting } from "../protocol/limits.js";
import { ENGINE_PROTOCOL } from "../protocol/version.js";
import { StateFolder } from "../store/folders.js";
import { KeeperLink, openLink } from "./core/keeper-link.js";
import { Registry } from "./core/registry.js";
import { FolderRepair } from "./persistence/folder-repair.js";
import { FormerTerminals } from "./persistence/former-terminals.js";
import { Records } from "./persistence/records.js";
import { Recovery } from "./persistence/recovery.js";
import { Retention } from "./persistence/retention.js";
import { Saver } from "./persistence/saver.js";
import { Connection } from "./requests/connection.js";
import { createServices, type Services } from "./requests/services.js";
import { requireOutside } from "./supervision/access.js";
import type { Peer } from "./supervision/principals.js";

async function main(): Promise<void> {
  const folder = new StateFolder(process.argv[2] as string);
  const keeper = new KeeperLink(
    new Channel(new Socket({ fd: 4, readable: false }), { input: openLink(3), handle: fromKeeper, onClose: finish }),
  );
  const bootId = process.argv[3] as string;
  const records = new Records(folder, keeper, bootId);
  const saver = new Saver(folder, keeper, records);
  const registry = new Registry(folder, keeper, saver);
  const recovery = new Recovery(folder, keeper, records, saver);
  const former = new FormerTerminals(folder, keeper);
  const retention = new Retention(folder, registry, saver, former);
  const repair = new FolderRepair(folder, keeper, registry, saver);
  let calls = 0;
  let services: Services | undefined;

  const idle = setTimeout(
    () => {
      const running = registry.all().some(({ closed }) => !closed);
      if (calls === 0 && !running && services?.origins.all().length === 0) keeper.tell("idle", {});
    },
    setting("TERMCUE_IDLE_MS", DEFAULTS.idleMs),
  );

  function fromKeeper(method: string, params: unknown, body: Buffer): unknown {
    if (method === "restoreFolder") return services && repair.repair();
    if (method === "event") {
      const event = params as StampedEvent;
      if (!services) return recovery.onEvent(event, body);
      registry.get(event.id)?.receive(event, body);
      retention.onOutput(body.length, event.kind === "closed");
    } else if (method === "held") recovery.onHeld(params as HeldProgram, body);
    else if (method === "mayStop")
      requireOutside({ principal: services?.principals.of(params as Peer) }, "stop termcue");
    else if (method === "stopping") services?.panes.freeze((params as EngineMethods["stopping"][0]).asked);
    return undefined;
  }

  /** The keeper has stopped or died. Calls that its last events ended are answered first. */
  function finish(): void {
    if (services) saver.saveAll();
    setImmediate(() => process.exit(0));
  }

  const attached = keeper.ask("attach", {});
  // A keeper starts its first engine before it has closed its own.
  platform.daemon.closeInheritedDescriptors();
  const { kept, ...keeperStatus } = await attached;
  registry.adopt(recovery.finish());
  const ready = createServices({ folder, keeperStatus, registry, repair, former }, { keeper, inherited: kept }, bootId);
  services = ready;
  registry.events.on("lifecycle", () => idle.refresh());
  ready.origins.events.on("changed", () => idle.refresh());
  const onCall = (change: number): void => {
    calls += change;
    idle.refresh();
  };
  const accept = (socket: Socket): void => void new Connection(socket, ready, onCall);
  const listener = platform.sockets.listener(() => folder.socket("engine"), ENGINE_PROTOCOL, accept);
  repair.steps.push(
    () => listener.listen(),
    () => ready.panes.changed(),
    () => ready.origins.restoreFiles(),
  );
  await listener.listen();
  keeper.tell("ready", {});
  retention.start();
}

process.stderr.on("error", () => {});
main().catch((error) => {
  // A keeper that stops while its engine starts is no fault, and `finish` ends this process.
  if (TermcueError.from(error).code !== "connectionClosed") throw error;
});
