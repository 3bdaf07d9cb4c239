export function chapter(title: string): void {
  console.log(`\n${title}\n${"=".repeat(title.length)}`);
}

export function step(text: string): void {
  console.log(`- ${text}`);
}

export function exhibit(title: string, text: string): void {
  console.log(`\n${title}:\n${text.trimEnd().replace(/^(?=.)/gm, "    ")}`);
}
