import { z } from 'zod';
import { defineTool, type Tool } from '../../agent/tool';
import type { Work } from '../../domain/job/work';
import { NamedTest, OutdatedTest, withOutdated } from '../../domain/proof/outdated';
import { failure } from '../../domain/problem';
import type { Run } from '../../domain/proof/proof';
import { listed, shorten } from '../../domain/text';
import type { Sources } from '../prompts/sources';
import { brokenTests, type BrokenTest } from './broken-tests';
import { MAX_DISPUTE_CHARACTERS, disputeIn } from './dispute';
import { asOutdated, filesOf, outdatedIn, testsMeant } from './outdated';

const MAX_FAILED = 60;

export const ClaimsState = z.object({
  outdated: z.array(OutdatedTest),
  objection: z.string().optional(),
  /** The tests that have failed in this step's own runs. */
  failed: z.array(NamedTest),
});
type ClaimsState = z.infer<typeof ClaimsState>;

/** What a coder says of tests in one step. A test can be called outdated only once a run of ours has seen it fail. */
export class Claims {
  state: ClaimsState = { outdated: [], failed: [] };

  constructor(
    private readonly before: Work,
    private readonly sources: Sources,
    public broken: BrokenTest[],
  ) {}

  /** The job's work with these claims. */
  get work(): Work {
    return withOutdated(this.before, this.state.outdated);
  }

  /** The files that calling a broken test outdated would open to the coder. */
  get claimable(): string[] {
    return this.broken.flatMap((test) => filesOf(this.before, test));
  }

  async restore(state: ClaimsState): Promise<void> {
    this.state = state;
    this.broken = await brokenTests(this.before, this.sources, state.failed);
  }

  noteRuns(runs: Run[]): Promise<void> {
    const failed = runs
      .flatMap(({ tests = [] }) => tests)
      .flatMap(({ status, name, path }) => (status === 'failed' ? { name, path } : []));
    return this.restore({ ...this.state, failed: [...failed, ...this.state.failed].slice(0, MAX_FAILED) });
  }

  /** A model with no tools makes its claims in its reply. */
  noteReply(reply: string): void {
    this.state.outdated.push(...outdatedIn(reply, this.broken, this.before));
    this.state.objection = disputeIn(reply) ?? this.state.objection;
  }

  get tool(): Tool {
    return defineTool({
      name: 'dispute_test',
      description: 'Says that a failing test demands what the issue calls wrong. The author will decide.',
      input: z.object({ name: z.string().min(1), reason: z.string().trim().min(1) }),
      title: ({ name }) => `Dispute the test ${name}`,
      run: ({ name, reason }) => this.dispute(name, reason),
    });
  }

  private dispute(name: string, reason: string): string {
    const meant = testsMeant(name, this.broken);
    if (meant.some(({ stands }) => stands))
      throw failure('The author says that this test stands. Fix the code.');
    if (meant.length > 0) {
      const outdated = meant.map((test) => asOutdated(this.before, test, reason));
      this.state.outdated.push(...outdated);
      const files = [...new Set(outdated.flatMap((test) => test.files))];
      return `Noted. Now rewrite it to demand the new behaviour. You may change ${listed(files, 6) || 'none of its files'}.`;
    }
    if (testsMeant(name, this.before.reproduction?.tests ?? []).length > 0) {
      this.state.objection = shorten(`${name}: ${reason}`, MAX_DISPUTE_CHARACTERS);
      return 'Noted. You cannot change that test. Make the change that the issue needs, and finish.';
    }
    const names = listed(
      this.broken.map((test) => `"${test.name}"`),
      10,
    );
    throw failure(
      `No run has shown that test to fail. Run it with "test" first.${names && ` These fail: ${names}.`}`,
    );
  }
}
