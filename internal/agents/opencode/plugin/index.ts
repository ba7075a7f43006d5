// The entry point of the server plugin for OpenCode 2.
import { setup } from "./version2.ts";

export default { id: "spotter", setup };
