import path from 'node:path';
import { gitFields } from '../../git/run';
import { CONFIG_FILE } from '../config';

const MISSING = /(No module named|Cannot find|No such file|Could not resolve).*/gi;

/** Files that git ignores in the checkout, and so a worktree lacks, that the output says are missing. */
async function missedFiles(checkout: string, output: string): Promise<string[]> {
  const listing = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];
  const words = new Set(
    output
      .match(MISSING)
      ?.join(' ')
      .match(/[\w-]+/g),
  );
  return (await gitFields(checkout, listing)).filter(
    (file) => !file.endsWith('/') && words.has(path.posix.basename(file).split('.')[0] ?? ''),
  );
}

/** Adds what the user can do to a reason why the tests do not start, unless it names a file to correct already. */
export async function withRemedy(checkout: string, reason: string): Promise<string> {
  if (reason.includes(CONFIG_FILE) || reason.includes('.gitignore')) return reason;
  const [missed] = await missedFiles(checkout, reason);
  const remedy = missed
    ? `A worktree lacks ignored files, such as your ${missed}. Put \`{ "copy": ["${missed}"] }\` in ${CONFIG_FILE}`
    : `If the tests need a build, an ignored file or another command, say so in ${CONFIG_FILE}`;
  return `${reason.trimEnd()}\n\n${remedy}, then run the tests again.`;
}
