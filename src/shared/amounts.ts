/** `3 blockers`. The plural of every noun that is counted here ends in s. */
export function counted(count: number, noun: string): string {
  return `${String(count).replace(/\B(?=(\d{3})+$)/g, ",")} ${noun}${count === 1 ? "" : "s"}`;
}

export function dollars(amount: number | null): string {
  if (amount === null) return "unknown cost";
  return amount > 0 && amount < 0.005 ? "<$0.01" : `$${amount.toFixed(2)}`;
}
