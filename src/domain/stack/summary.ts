import { listed } from '../text';
import { hasStarted, titleOf, type Entry } from './stack';
import { jobOf, type StackJobs } from './steps';

const FILES_NAMED = 12;
const LONGEST_SUMMARY = 400;

/** One paragraph an entry. The files come from git, so they include edits by hand. */
export function summaryOf(earlier: readonly Entry[], jobs: StackJobs): string {
  return earlier
    .filter(hasStarted)
    .map((entry, index) => {
      const paths = entry.run.files.map(({ path }) => path);
      const summary = jobOf(jobs, entry)?.work.plan?.summary.replace(/\s+/g, ' ').slice(0, LONGEST_SUMMARY);
      return [
        `${index + 1}. ${titleOf(entry)}${entry.kind === 'pause' ? ' (done by hand)' : ''}`,
        ...(summary ? [`   ${summary}`] : []),
        `   Files: ${listed(paths, FILES_NAMED) || 'none'}`,
      ].join('\n');
    })
    .join('\n\n');
}
