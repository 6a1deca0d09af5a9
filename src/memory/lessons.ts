import type { Attempt } from '../domain/job/attempt';
import type { Job } from '../domain/job/job';
import { redact } from '../domain/redact';
import type { Memory } from './memory';

const LONGEST_LESSON = 1500;
const MOST_PATHS = 10;

const sentences = (...parts: (string | false | undefined)[]) => parts.filter(Boolean).join('\n');

/** By kind, the job's result first. They are put together from what the job has stored; no model is asked. */
function lessonsOf(
  { issue, work }: Job,
  attempts: Attempt[],
  paths: string[],
): [kind: string, text: string][] {
  const { intake, understanding, plan, answer, planInstructions, proof } = work;
  const result = sentences(
    issue.title,
    `Files: ${paths.slice(0, MOST_PATHS).join(', ')}`,
    understanding && `Problem: ${understanding.problem}`,
    plan && plan.summary !== understanding?.problem && `Change: ${plan.summary}`,
    proof && `Proof: ${proof.result}`,
  );
  const decided = sentences(
    answer?.text && `Asked "${answer.question}", the author answered: ${answer.text}`,
    ...planInstructions.map((instruction) => `The author had the plan changed: ${instruction}`),
  );
  const requested = attempts.flatMap(({ cursor, outcome }) =>
    cursor.stage === 'delivery' && outcome?.kind === 'changes-requested'
      ? (outcome.notes[0]?.text.split('\n', 1) ?? [])
      : [],
  );
  const about = (text: string) => text && `On "${issue.title}":\n${text}`;
  return [
    [intake?.type === 'bug' ? 'fixed-bug' : 'task-summary', result],
    ['decision', about(decided)],
    [
      'preference',
      about(sentences(...requested.map((request) => `The author asked for a change: ${request}`))),
    ],
  ];
}

/**
 * Writes the automatic kinds for a finished job, each linked to its result. With no `paths` the user kept nothing, and
 * what was written for it before is taken back. A memory that the user has edited is theirs, and stays.
 */
export async function rememberJob(
  memory: Memory,
  job: Job,
  attempts: Attempt[],
  paths: string[],
): Promise<void> {
  const written: string[] = [];
  for (const [kind, text] of lessonsOf(job, attempts, paths)) {
    const id = `${job.id}-${kind}`;
    const earlier = await memory.find(id);
    if (earlier && earlier.author !== 'job') continue;
    if (earlier && paths.length === 0) await memory.remove(id);
    if (paths.length === 0 || !text || memory.kinds().get(kind)?.policy !== 'automatic') continue;
    written.push(
      (await memory.write({ id, kind, text: redact(text).slice(0, LONGEST_LESSON), author: 'job' })).id,
    );
  }
  const [to = '', ...others] = written;
  for (const from of others) await memory.link({ from, relation: 'came up in', to });
}
