/** Runs the work once at a time. Calls that come meanwhile become one, with the last one's arguments. */
export function latestOnly<A extends unknown[]>(work: (...args: A) => Promise<void>): (...args: A) => void {
  let waiting: A | null = null;
  let isRunning = false;
  const run = (...args: A): void => {
    waiting = isRunning ? args : null;
    if (isRunning) return;
    isRunning = true;
    void work(...args).finally(() => {
      isRunning = false;
      if (waiting) run(...waiting);
    });
  };
  return run;
}
