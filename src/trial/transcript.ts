import { patchOf } from '../app/jobs/changes';
import type { Project } from '../app/project';
import { listCalls } from '../app/jobs/view';
import type { Attempt } from '../domain/job/attempt';
import type { Outcome } from '../domain/job/outcome';
import type { Run } from '../domain/proof/proof';
import { redact } from '../domain/redact';
import { fenced } from '../domain/text';
import type { JobView } from '../protocol/job-view';
import type { CaseVerdict } from './judge';

const seconds = (milliseconds: number) => `${(milliseconds / 1000).toFixed(1)} s`;

function describeOutcome(outcome: Outcome | undefined): string[] {
  if (outcome?.kind === 'changes-requested') return outcome.notes.map(({ text }) => fenced(text));
  if (outcome?.kind === 'inconclusive') return [outcome.reason];
  return outcome?.kind === 'failed' ? [outcome.problem.message] : [];
}

const describeRun = (run: Omit<Run, 'output'>) =>
  `\`${run.command}\`: ${run.ending}, ${seconds(run.milliseconds)}`;

function describeAttempt(project: Project, attempt: Attempt, earlierMessages: Set<string>): string[] {
  const { cursor, outcome, startedAt, endedAt = startedAt } = attempt;
  const position =
    cursor.round + cursor.candidate > 2 ? `, candidate ${cursor.candidate}, round ${cursor.round}` : '';
  const calls = listCalls(project, attempt.id).flatMap(
    ({ messages, reply, uses, edit, usage, milliseconds }) => [
      ...messages.flatMap(({ role, text }) => {
        if (earlierMessages.has(text)) return [];
        earlierMessages.add(text);
        return [`### Prompt, ${role}`, fenced(text)];
      }),
      `### Reply${edit ? `, ${edit}` : ''} (${usage.inputTokens} tokens in, ${usage.outputTokens} out, ${seconds(milliseconds)})`,
      fenced(reply),
      ...uses.flatMap(({ title, input, result }) => [
        `#### ${title}`,
        fenced(input),
        fenced(result?.text ?? ''),
      ]),
    ],
  );
  return [
    `## ${cursor.stage}${position}: ${outcome?.kind ?? 'cut off'}, ${seconds(endedAt - startedAt)}`,
    ...calls,
    ...attempt.notices,
    ...describeOutcome(outcome),
  ];
}

/** All that happened in a case, as Markdown. A message that is sent again appears only once. */
export async function transcriptOf(
  project: Project,
  { job, attempts }: JobView,
  judgement: CaseVerdict,
): Promise<string> {
  const earlierMessages = new Set<string>();
  const { proof } = job.work;
  const sections = [
    `# ${job.issue.title}`,
    fenced(job.issue.body),
    ...attempts.flatMap((attempt) => describeAttempt(project, attempt, earlierMessages)),
    '## The change',
    fenced((await patchOf(job)).trimEnd(), 'diff'),
    `## The proof: ${proof?.result ?? 'none'}`,
    ...(proof
      ? [proof.reason, ...proof.caveats, ...proof.runs.map((run) => `On the ${run.on}, ${describeRun(run)}`)]
      : []),
    `## The judgement: ${judgement.passed ? 'resolved' : 'not resolved'}`,
    judgement.reason,
    ...judgement.runs.flatMap((run) => [describeRun(run), fenced(run.output)]),
  ];
  return redact(`${sections.join('\n\n')}\n`);
}
