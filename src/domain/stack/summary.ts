import { hasBegun, titleOf, type Entry } from './stack';
import { jobOf, type StackJobs } from './steps';

const FILES_NAMED = 12;
const LONGEST_ACCOUNT = 400;

/** One paragraph an entry. The files are git's word, so they include what was mended by hand. */
export function summaryOf(earlier: readonly Entry[], jobs: StackJobs): string {
  return earlier
    .filter(hasBegun)
    .map((entry, index) => {
      const { files } = entry.run;
      const paths = files.slice(0, FILES_NAMED).map(({ path }) => path);
      if (files.length > paths.length) paths.push(`and ${files.length - paths.length} more`);
      const account = jobOf(jobs, entry)?.work.plan?.summary.replace(/\s+/g, ' ').slice(0, LONGEST_ACCOUNT);
      return [
        `${index + 1}. ${titleOf(entry)}${entry.kind === 'pause' ? ' (done by hand)' : ''}`,
        ...(account ? [`   ${account}`] : []),
        `   Files: ${paths.join(', ') || 'none'}`,
      ].join('\n');
    })
    .join('\n\n');
}
