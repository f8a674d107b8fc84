// A Pi extension that plays the companions, with the shapes that src/pi/companions.ts expects.
import { createAgentSession, SessionManager } from "@earendil-works/pi-coding-agent";

export default function (pi) {
  const got = {};
  const meet = (key, methods) => Reflect.set(globalThis, Symbol.for(key), { protocol: key, version: 1, ...methods });
  const keep = (name) => (value) => Reflect.set(got, name, value);
  const panel = {
    addTab: keep("tab"),
    registerEmptyAction: keep("empty"),
    removeTab: () => got.ui.setWidget("panel", undefined),
    show: () =>
      got.ui.setWidget("panel", (tui, theme) => {
        const view = got.tab.create({ tui }, theme);
        return { render: (width) => [`TAB ${got.tab.label}`, ...view.render(width).slice(0, 8)], invalidate() {} };
      }),
  };
  meet("pi-xsettings/registry/v1", { register: keep("settings") });
  meet("pi-libactions/registry/v1", { register: keep("action") });
  meet("pi-panels/registry/v1", { register: ({ attach }) => attach(panel) });
  meet("pi-subagents/session-hierarchy/v1", {
    descendants: (sessionId) => [
      { sessionId, path: "root" },
      { sessionId: "child", path: "root/child" },
    ],
  });
  pi.registerCommand("choose", {
    handler(_args, { ui }) {
      got.settings.onValues({ defaultOutputTokens: 2500 });
      ui.notify(`${got.settings.definitions.length} settings; ${got.empty.label}`);
    },
  });
  pi.registerCommand("child", {
    async handler(_args, { cwd, ui }) {
      const { session } = await createAgentSession({ sessionManager: SessionManager.inMemory(cwd, { id: "child" }) });
      await session.bindExtensions({});
      await session.prompt("go");
      ui.notify("The child runs");
    },
  });
  pi.registerCommand("act", {
    handler(_args, context) {
      got.ui = context.ui;
      if (got.action.id === got.empty.actionId) got.action.run(context);
    },
  });
}
