import { type Browser, chromium } from "playwright-core";
import { which } from "../../src/shared/process/which.ts";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

/** The browser that `THROUGHLINE_CHROMIUM` names, or else the first on `PATH`. @throws if there is none. */
export function findChromium(): string {
  const setting = Deno.env.get("THROUGHLINE_CHROMIUM");
  const path = (setting ? [setting] : NAMES).map((name) => which(name)).find((found) => found !== undefined);
  if (path) return path;
  throw new Error("Chromium was not found. Put it on PATH, or set THROUGHLINE_CHROMIUM to its executable.");
}

export async function withBrowser<T>(work: (browser: Browser) => Promise<T>): Promise<T> {
  const browser = await chromium.launch({ executablePath: findChromium() });
  try {
    return await work(browser);
  } finally {
    await browser.close();
  }
}
