/** The version of every executable and release file. */
export const VERSION: string = "0.2.0";
