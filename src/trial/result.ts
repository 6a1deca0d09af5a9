import { z } from 'zod';
import { Stage } from '../domain/job/cursor';
import type { Job } from '../domain/job/job';
import { totalUsage, Usage } from '../domain/model';
import { Proof } from '../domain/proof/proof';
import { scopeOf } from '../domain/job/tasks';

export const CaseResult = z.object({
  id: z.string(),
  resolved: z.boolean(),
  /** What the pipeline itself said of its change. */
  proof: Proof.shape.result.nullable(),
  /** Where a case that is not resolved went wrong. */
  stage: Stage.nullable(),
  reason: z.string(),
  /** The coder's replies, and those of them that applied or left the code as it was. */
  edits: z.object({ replies: z.int(), wellFormed: z.int() }),
  usage: Usage,
  milliseconds: z.number(),
  transcript: z.string(),
});
export type CaseResult = z.infer<typeof CaseResult>;

/** A case that cannot be judged here. It counts neither way. */
export interface Skipped {
  id: string;
  reason: string;
}

/** The first stage to blame for a job whose change the judging tests refuse. */
export function stageToBlame({ status, cursor, work }: Job, fixedFiles: string[]): Stage {
  const misses = (paths: string[]) =>
    fixedFiles.length > 0 && !paths.some((path) => fixedFiles.includes(path));
  if (work.understanding && misses(scopeOf(work)))
    return misses(work.understanding.files) ? 'locate' : 'plan';
  if (status !== 'ready') return cursor.stage;
  if (!work.proof || work.proof.result === 'failed') return 'code';
  return work.proof.result === 'tests-pass' ? 'reproduce' : 'verify';
}

export function totalsOf(results: CaseResult[]) {
  const sum = (part: (result: CaseResult) => number) => results.reduce((all, one) => all + part(one), 0);
  const failures: Partial<Record<Stage, number>> = {};
  for (const { stage } of results) if (stage) failures[stage] = (failures[stage] ?? 0) + 1;
  return {
    cases: results.length,
    resolved: sum(({ resolved }) => Number(resolved)),
    proven: sum(({ proof }) => Number(proof === 'proven')),
    provenButWrong: sum(({ proof, resolved }) => Number(proof === 'proven' && !resolved)),
    edits: { replies: sum(({ edits }) => edits.replies), wellFormed: sum(({ edits }) => edits.wellFormed) },
    failures,
    usage: totalUsage(results.map(({ usage }) => usage)),
    milliseconds: sum(({ milliseconds }) => milliseconds),
  };
}
