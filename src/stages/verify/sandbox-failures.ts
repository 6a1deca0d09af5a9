import { testFilesOf } from '../../checks/suites';
import type { CheckSet } from '../../domain/proof/checks';
import type { Proof, Run } from '../../domain/proof/proof';
import { verdictOf } from '../../domain/proof/verdict';
import { listTree } from '../../git/trees';
import { passesOnlyOutside } from '../testing/sandboxing';
import type { ModelFreeContext } from '../stage';

const MAX_FILES = 20;

/** A test that only the sandbox keeps from passing must not be excused as failing on the base too. */
export async function withSandboxFailures(
  context: ModelFreeContext,
  checks: CheckSet,
  proof: Proof,
  runs: Run[],
): Promise<Proof> {
  const { job, root, kept } = context;
  if (kept.sandbox?.state !== 'on' || !proof.ledger || proof.result === 'failed') return proof;
  const { files, commands } = proof.ledger;
  const paths = await listTree(root, job.base.commit);
  const isExcused = ({ state, cause }: (typeof files)[number]) =>
    state === 'failing-on-base' || cause === 'checkout';
  const skipping = runs.flatMap(({ tests = [] }) => tests.filter(({ status }) => status === 'skipped'));
  // A command that is judged as a whole runs whichever of its files is named.
  const whole = commands.some(isExcused)
    ? checks.suites.flatMap((suite) =>
        suite.kind === 'test' ? testFilesOf(checks, suite, paths.keys()).slice(0, 1) : [],
      )
    : [];
  const suspected = new Set([
    ...files.filter((file) => isExcused(file) || file.cause === 'worktree').map(({ name }) => name),
    ...whole,
    ...skipping.flatMap(({ path }) => path ?? []),
  ]);
  const chosen = [...suspected].filter((path) => paths.has(path)).slice(0, MAX_FILES);
  const test = chosen.length > 0 ? await passesOnlyOutside(context, checks, chosen) : undefined;
  if (!test) return proof;

  const reason = `"${test}" passes on the base only outside the sandbox, so it could not judge the change. Set "sandbox" to "off" in the settings, then rerun the tests.`;
  const entry = { name: test, state: 'not-run', passed: 0, cause: 'worktree', reason } as const;
  const ledger = { ...proof.ledger, commands: [entry, ...commands] };
  return { ...proof, ...verdictOf(ledger), ledger };
}
