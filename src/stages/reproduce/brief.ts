import type { PlannedFile } from '../../domain/job/plan';
import type { Sources } from '../prompts/sources';
import type { StageContext, StageResult } from '../stage';

export interface TestBrief {
  files: PlannedFile[];
  runner: string;
  suiteFolder: string;
  /** Tests of these files, best first. */
  related: string[];
  /** The tester's earlier test, which broke another. */
  earlierTest?: { patch: string; why: string } | undefined;
  /**
   * Runs the tests in `paths`, which `commit` adds to the base. Returns the step's result, or why they are not enough.
   */
  tryTest(commit: string, paths: string[], remark?: string): Promise<ReproduceResult | string>;
}

export type TestWriter = (
  context: StageContext,
  sources: Sources,
  brief: TestBrief,
) => Promise<ReproduceResult>;

export const noTest = (reason: string): ReproduceResult => ({
  outcome: { kind: 'inconclusive', reason },
  work: {},
});

export type ReproduceResult = StageResult<'reproduce' | 'candidate' | 'engine'>;
