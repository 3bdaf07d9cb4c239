// Places are kept in the address's fragment, so that links and the back button also work in a file opened from disk.
import type { RefObject } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";

export function linkTo(...parts: string[]): string {
  return `#/${parts.map((part) => encodeURIComponent(part.toWellFormed())).join("/")}`;
}

function currentRoute(): string[] {
  try {
    return location.hash.replace(/^#\/?/, "").split("/").map(decodeURIComponent);
  } catch {
    return [];
  }
}

export function useRoute(): string[] {
  const [route, setRoute] = useState(currentRoute);
  useLayoutEffect(() => {
    const follow = (): void => setRoute(currentRoute());
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  return route;
}

/** Moves the focus to an element whenever `chosen` becomes something new, so that the keyboard follows a link. */
export function useFocusOn(chosen: string | undefined): RefObject<HTMLElement | null> {
  const element = useRef<HTMLElement>(null);
  useEffect(() => {
    if (chosen === undefined) return;
    element.current?.focus({ preventScroll: true });
    element.current?.querySelector("h2")?.scrollIntoView({ block: "nearest" });
  }, [chosen]);
  return element;
}
