import { listed } from '../text';
import { hasBegun, titleOf, type Entry } from './stack';
import { jobOf, type StackJobs } from './steps';

const FILES_NAMED = 12;
const LONGEST_ACCOUNT = 400;

/** One paragraph an entry. The files are git's word, so they include what was mended by hand. */
export function summaryOf(earlier: readonly Entry[], jobs: StackJobs): string {
  return earlier
    .filter(hasBegun)
    .map((entry, index) => {
      const paths = entry.run.files.map(({ path }) => path);
      const account = jobOf(jobs, entry)?.work.plan?.summary.replace(/\s+/g, ' ').slice(0, LONGEST_ACCOUNT);
      return [
        `${index + 1}. ${titleOf(entry)}${entry.kind === 'pause' ? ' (done by hand)' : ''}`,
        ...(account ? [`   ${account}`] : []),
        `   Files: ${listed(paths, FILES_NAMED) || 'none'}`,
      ].join('\n');
    })
    .join('\n\n');
}
