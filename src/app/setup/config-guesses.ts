import { packagesOf } from '../../checks/build/packages';
import type { Config } from '../../checks/config';
import { isSafeToCopy } from '../../checks/worktree/generated-files';
import { scriptRunner } from '../../checks/worktree/package-manager';
import type { CheckSet } from '../../domain/proof/checks';
import type { LedgerEntry } from '../../domain/proof/ledger';
import { gitFields } from '../../git/run';
import { listTree } from '../../git/trees';

/** Keys that the file lacks and that might let these tests load, the best first. */
export async function guessesFor(
  { checkout, repository }: { checkout: string; repository: string },
  commit: string,
  checks: CheckSet,
  present: Config,
  lacking: LedgerEntry[],
): Promise<Config[]> {
  const tree = await listTree(repository, commit);
  const hasScript = (await packagesOf(repository, commit)).get('')?.scripts.build !== undefined;
  const command = `${scriptRunner({ checkout, has: (file) => tree.has(file) }, '')} run build`;
  const isJavascript = checks.suites.some(({ language }) => language === 'javascript');
  const build = hasScript && isJavascript && !present.build ? [{ build: command }] : [];

  const reasons = lacking.map(({ reason }) => reason).join('\n');
  const listing = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];
  const files = (await gitFields(checkout, listing))
    .map((file) => file.replace(/\/$/, ''))
    .filter((file) => reasons.includes(JSON.stringify(file)) && isSafeToCopy(checkout, file));
  const copy = files.length > 0 && !present.copy ? [{ copy: files }] : [];
  // What is built follows a change, and what is copied does not.
  return [...build, ...copy, ...build.flatMap((one) => copy.map((other) => ({ ...one, ...other })))];
}

/** The detected test commands, as the file would name them. */
export function testKeyOf({ suites }: CheckSet): Config {
  const test = suites
    .filter(({ kind }) => kind === 'test')
    .map(({ folder, before, command }) => {
      const line = [...before, command].join(' && ');
      return folder ? { command: line, folder } : line;
    });
  return { test: test.length === 1 && typeof test[0] === 'string' ? test[0] : test };
}
