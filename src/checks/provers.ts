import type { CheckSet } from '../domain/proof/checks';
import type { Repository } from '../git/repository';
import { Prover, type ProverOptions } from './prover';
import type { Sandbox } from './sandbox/sandbox';
import { withScratch, type ScratchRepository } from './scratch';

/** What a model's commands leave behind must not reach a tree where anything is proven, so they have their own. */
export const forModelCommands = (repository: Repository): Repository => ({
  ...repository,
  key: `${repository.key}-model`,
});

type Shared = Pick<ProverOptions, 'stateFolder' | 'signal' | 'onActivity' | 'onRun'> & {
  repository: Repository;
};

/** Makes provers for one checkout, in each of the trees where its commands run. */
export class Provers {
  constructor(private readonly shared: Shared) {}

  inWorktree(
    options: Pick<ProverOptions, 'checks' | 'sandbox' | 'worktree'> & Partial<Pick<Shared, 'onRun'>>,
  ): Prover {
    const { repository, ...shared } = this.shared;
    return new Prover({
      ...shared,
      ...options,
      checkout: repository.root,
      onRun(run) {
        shared.onRun(run);
        options.onRun?.(run);
      },
    });
  }

  /** `clean` is a tree in which no model's code has run. */
  inScratch<Result>(
    use: 'clean' | 'model',
    { checks, sandbox }: { checks: CheckSet; sandbox?: Sandbox | undefined },
    work: (prover: Prover, scratch: ScratchRepository) => Promise<Result>,
  ): Promise<Result> {
    const { repository, ...shared } = this.shared;
    const onWaiting = () => shared.onActivity('Waiting for another job’s command');
    return withScratch(
      use === 'model' ? forModelCommands(repository) : repository,
      { ...shared, onWaiting },
      (scratch) =>
        work(
          new Prover({
            ...shared,
            onRun: () => undefined,
            checks,
            sandbox,
            checkout: repository.root,
            worktree: scratch,
          }),
          scratch,
        ),
    );
  }
}
