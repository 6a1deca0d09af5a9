import type { Work } from '../domain/job/work';
import type { Need } from '../domain/job/outcome';

/** Thrown to stop a step until the user has answered. Its conversation then continues at the same place. */
export class NeedsInput extends Error {
  constructor(
    readonly need: Need,
    readonly work: Partial<Work>,
  ) {
    super(`The step needs the user’s input: ${need}.`);
  }
}
