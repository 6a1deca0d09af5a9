import type { Example } from '../../domain/memory';
import { scopeOf } from '../../domain/job/tasks';
import { fenced } from '../../domain/text';
import type { Part } from '../../models/budget';
import { untrustedPart } from '../prompts/untrusted';
import { required, type ModelFreeContext, type StageResult } from '../stage';

function findExamples({ job, knowledge, activity, notice }: ModelFreeContext): Example[] {
  activity('Finding similar resolved issues');
  const about = `${required(job.work, 'understanding').problem}\n${required(job.work, 'intake').text}`;
  const examples = knowledge.examples({ id: job.issueId, about, paths: scopeOf(job.work) });
  for (const { title } of examples) notice(`Example for the coder: the accepted change for "${title}".`);
  return examples;
}

/** The first sub-step of Code. */
export const withExamples =
  <Context extends ModelFreeContext>(code: (context: Context) => Promise<StageResult>) =>
  async (context: Context): Promise<StageResult> => {
    const { job } = context;
    const examples = job.work.examples ?? findExamples(context);
    const result = await code({ ...context, job: { ...job, work: { ...job.work, examples } } });
    return { ...result, work: { ...result.work, examples } };
  };

export const examplesPart = (examples: Example[] = []): Part =>
  untrustedPart(
    'examples',
    'the examples',
    examples.map(({ title, patch }) => `Issue: ${title}\n${fenced(patch, 'diff')}`),
    0.05,
  );
