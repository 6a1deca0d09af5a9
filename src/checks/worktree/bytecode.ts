import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

/** With fewer, compiling them in every run costs less than compiling the libraries once for a cache of our own. */
const MANY_FILES = 40;
/** A file's time can lag behind the clock by a few milliseconds. */
const LAG_MILLISECONDS = 20;

/** Lets Python keep a large project's bytecode in `scratch`, and so out of the user's environment. */
export const bytecodeVariables = (scratch: string, paths: readonly string[]): Record<string, string> =>
  paths.filter((file) => file.endsWith('.py')).length < MANY_FILES
    ? {}
    : { PYTHONDONTWRITEBYTECODE: '', PYTHONPYCACHEPREFIX: path.join(scratch, 'bytecode') };

/**
 * Bytecode is told from its source by size and whole seconds, so it would outlive an edit made in the same second.
 * A run that may write some therefore ends in a later second than it began.
 */
export async function untilNextSecond<Result>(run: () => Promise<Result>): Promise<Result> {
  const nextSecond = 1000 * (Math.floor(Date.now() / 1000) + 1) + LAG_MILLISECONDS;
  const result = await run();
  await sleep(Math.max(0, nextSecond - Date.now()));
  return result;
}
