/** The version of every executable and release file. */
export const VERSION: string = "0.1.0";
