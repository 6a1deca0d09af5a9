import type { Case } from './cases';
import { runCommand, type Place } from './commands';
import type { DeveloperTime } from './results';

/** Times the developer's own commands, and stops them once they have taken `limit` milliseconds. */
export async function timeDeveloper(
  { testFile, suites, checks }: Case['developer'],
  place: Place,
  limit: number,
): Promise<DeveloperTime> {
  const failed = new Set<string>();
  let spent = 0;
  for (const command of [testFile, testFile, testFile, ...suites, ...checks]) {
    const run = spent < limit ? await runCommand(command, place, { milliseconds: limit - spent }) : undefined;
    if (!run || run.stopped) return { milliseconds: limit, stopped: true, failed: [...failed] };
    spent += run.milliseconds;
    if (!run.passed) failed.add(command);
  }
  return { milliseconds: spent, stopped: false, failed: [...failed] };
}
