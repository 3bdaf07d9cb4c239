import type { JSX } from "preact";

/** Code or a command's output. It takes the focus, so that the keyboard can scroll it. */
export function CodeBlock({ name, text }: { name: string; text: string }): JSX.Element {
  return <pre tabIndex={0} role="group" aria-label={name}>{text}</pre>;
}
