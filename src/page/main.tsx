import "@xterm/xterm/css/xterm.css";
import "./styles/base.css";
import "./styles/sidebar.css";
import "./styles/panes.css";
import "./styles/dialogs.css";
import { createRoot } from "react-dom/client";
import { followAppearance } from "./appearance.js";
import { listenForShortcuts } from "./commands.js";
import { receiveSnapshot } from "./focus.js";
import { connect } from "./socket.js";
import { admitTerminalStyles } from "./terminal/strict-styles.js";
import { App } from "./views/app.js";

admitTerminalStyles();
followAppearance();
listenForShortcuts();
connect(receiveSnapshot);
createRoot(document.getElementById("app") as HTMLElement).render(<App />);
