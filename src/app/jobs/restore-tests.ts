import { roleOf } from '../../codebase/rank/roles';
import type { Job } from '../../domain/job/job';
import type { TestChange } from '../../domain/proof/ledger';
import type { Reproduction } from '../../domain/proof/proof';
import { restoreRemoved, restoreTests } from '../../domain/proof/restore-tests';
import { treeWith } from '../../git/changes';
import { commitTree, keepCommit } from '../../git/commits';
import { readFiles } from '../../git/trees';

type Files = Map<string, string | Buffer | undefined>;

/** The files that go back whole: not one that holds the fix, or a test change that is not refused. */
export function filesRefusedWhole({ work }: Job, refused: TestChange[]): string[] {
  const others = work.proof?.ledger?.testChanges.filter((change) => !refused.includes(change)) ?? [];
  return refused
    .flatMap(({ paths }) => paths)
    .filter((path) => roleOf(path) !== 'source' && !others.some(({ paths }) => paths.includes(path)));
}

async function commitFiles({ checkout, id }: Job, onto: string, files: Files): Promise<string> {
  const commit = await commitTree(
    checkout,
    await treeWith(checkout, onto, files),
    onto,
    'Put the old tests back',
  );
  await keepCommit(checkout, id, commit);
  return commit;
}

/** `head` without these test changes. The reproduction keeps its own tests, and loses what it altered of others. */
export async function putTestsBack(
  job: Job,
  head: string,
  changes: TestChange[],
): Promise<{ head: string; reproduction: Reproduction | undefined }> {
  const { checkout, base } = job;
  const { reproduction } = job.work;
  const paths = [...new Set(changes.flatMap((change) => change.paths))];
  const [old, tested, now] = await Promise.all([
    readFiles(checkout, base.commit, paths),
    readFiles(checkout, reproduction?.commit ?? base.commit, paths),
    readFiles(checkout, head, paths),
  ]);
  const whole = filesRefusedWhole(job, changes);
  const restored: Files = new Map();
  const retested: Files = new Map();
  for (const path of paths) {
    const names = changes.flatMap((change) => (change.paths.includes(path) ? change.tests : []));
    const [oldText = '', testedText = '', text = ''] = [old, tested, now].map((files) =>
      files.get(path)?.toString(),
    );
    if (reproduction?.paths.includes(path)) {
      let putBack = restoreTests(oldText, testedText, names);
      // The tester changed the test through something that it uses, such as a helper.
      if (putBack === testedText && text === testedText) putBack = restoreRemoved(oldText, testedText);
      if (putBack !== testedText) retested.set(path, putBack);
    }
    if (whole.includes(path) || !now.has(path)) {
      restored.set(path, retested.get(path) ?? (reproduction?.paths.includes(path) ? tested : old).get(path));
      continue;
    }
    const inPart = restoreTests(oldText, text, names);
    if (inPart !== text) restored.set(path, inPart);
  }
  return {
    head: await commitFiles(job, head, restored),
    reproduction:
      reproduction && retested.size > 0
        ? { ...reproduction, commit: await commitFiles(job, reproduction.commit, retested), tests: [] }
        : reproduction,
  };
}
