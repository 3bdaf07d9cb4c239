// The place is kept in the address's fragment, so that links and the back button also work in a file opened from disk.
import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** `#/decisions/ID?search=cache` has the path `["decisions", ID]` and one parameter. */
export interface Route {
  path: string[];
  parameters: Record<string, string | undefined>;
}

export function linkTo(path: string[], parameters: Record<string, string | number | undefined> = {}): string {
  const given = Object.entries(parameters).flatMap(([name, value]) => value ? [[name, String(value)]] : []);
  const parts = path.map((part) => encodeURIComponent(part.toWellFormed()));
  return `#/${parts.join("/")}${given.length > 0 ? `?${new URLSearchParams(given)}` : ""}`;
}

/** `replace` leaves no step for the back button. */
export function navigate(link: string, { replace = false }: { replace?: boolean } = {}): void {
  history[replace ? "replaceState" : "pushState"](null, "", link);
  dispatchEvent(new HashChangeEvent("hashchange"));
}

function currentRoute(): Route {
  const [, path = "", parameters] = /^#\/?([^?]*)(.*)$/.exec(location.hash) ?? [];
  return { path: path.split("/").map(decoded), parameters: Object.fromEntries(new URLSearchParams(parameters)) };
}

/** A part that was mistyped stays as it is, and so names nothing. */
function decoded(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

export function useRoute(): Route {
  const [route, setRoute] = useState(currentRoute);
  useLayoutEffect(() => {
    const follow = (): void => setRoute(currentRoute());
    addEventListener("hashchange", follow);
    // A child's effect runs first, and may have navigated.
    follow();
    return () => removeEventListener("hashchange", follow);
  }, []);
  return route;
}

/** Moves the focus to an element whenever `chosen` becomes something new, so that the keyboard follows a link. */
export function useFocusOn(
  chosen: string | undefined,
  block: ScrollLogicalPosition = "nearest",
): RefObject<HTMLElement | null> {
  const element = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    if (chosen === undefined) return;
    element.current?.focus({ preventScroll: true });
    element.current?.querySelector("h2")?.scrollIntoView({ block });
  }, [chosen]);
  return element;
}
