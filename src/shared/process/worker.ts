/** A bundle is one file, so a worker starts from the executable's own entry, which must then not run the program. */
export const IS_WORKER: boolean = "postMessage" in globalThis;
