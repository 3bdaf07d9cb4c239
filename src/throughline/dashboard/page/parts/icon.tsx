import type { JSX } from "preact";

function ring(x: number, y: number, radius: number): string {
  return `M${x - radius} ${y}a${radius} ${radius} 0 1 0 ${2 * radius} 0a${radius} ${radius} 0 1 0 ${-2 * radius} 0`;
}

const RING = ring(10, 10, 7.5);

const PATHS = {
  logo: `M1.5 10H6M14 10h4.5${ring(10, 10, 4)}`,
  overview: "M3 3h5.5v8H3zM11.5 3H17v4h-5.5zM11.5 10H17v7h-5.5zM3 14h5.5v3H3z",
  pipeline: `${ring(4, 10, 2.2)}${ring(16, 10, 2.2)}M6.2 10h7.6M9 7.5l2.5 2.5L9 12.5`,
  decisions: "M10 18v-7L4.5 5.5M10 11l5.5-5.5M4 9V5h4M16 9V5h-4",
  projects: "M3 3.5h14v13H3zM7 7v4M10 7v6.5M13 7v2.5",
  timeline: `${RING}M10 6v4.3l2.8 1.7`,
  tick: "M5.5 10.5l3 3 6-7",
  pass: `${RING}M6.8 10.3l2.2 2.2 4.2-4.8`,
  fail: `${RING}M7.5 7.5l5 5M12.5 7.5l-5 5`,
  pending: RING,
  stop: `${RING}M6.5 10h7`,
  warning: "M10 3l7.8 13.5H2.2zM10 8.3v3.5M10 14.1v.1",
  lock: "M4.5 9h11v8h-11zM7 9V6a3 3 0 0 1 6 0v3",
  search: `${ring(9, 9, 5.5)}M13.2 13.2L17 17`,
  next: "M8 5l5 5-5 5",
  back: "M12 5l-5 5 5 5",
};

export type IconName = keyof typeof PATHS;

/** Decoration, unless it is given a `meaning`. */
export function Icon({ name, meaning }: { name: IconName; meaning?: string }): JSX.Element {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 20 20" role="img" aria-label={meaning} aria-hidden={!meaning}>
      {meaning && <title>{meaning}</title>}
      <path d={PATHS[name]} />
    </svg>
  );
}
