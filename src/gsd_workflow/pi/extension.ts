import { selfCommand } from "../self.ts";
import provider from "./provider.js" with { type: "text" };

/** The provider file, with this program's own path in it. */
export function extensionSource(): string {
  return provider.replace('["gsd-workflow"]', () => JSON.stringify(selfCommand())).trimEnd();
}
