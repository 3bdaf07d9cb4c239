/** Runs jobs one at a time, in the order they were added. A job that fails does not stop the next. */
export class SerialQueue {
  #tail: Promise<unknown> = Promise.resolve();

  add<T>(job: () => T | Promise<T>): Promise<T> {
    const result = this.#tail.then(job);
    this.#tail = result.then(() => {}, () => {});
    return result;
  }

  /** Resolves once every job added so far has ended. */
  async idle(): Promise<void> {
    await this.#tail;
  }
}
