import type { Register } from "claude-code";
import { registerBanner } from "./band";
import { registerCommands } from "./commands";

export const register: Register = (on) => {
  registerBanner(on);
  registerCommands(on);
};
