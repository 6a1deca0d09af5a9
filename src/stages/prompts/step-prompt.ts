import type { Step } from '../../domain/chain/chain';
import { redact } from '../../domain/redact';
import { fillTemplate, isVariable, namesIn, type Variable } from '../../domain/chain/template';
import { changedPaths } from '../../git/changes';
import { estimateTokens, textPart, type Part } from '../../models/budget';
import { describeNote } from '../code/payload';
import { currentTask } from '../code/outcome';
import { memoryPart } from './memory';
import { describeTask, describeTasks } from './tasks';
import { required, type ModelFreeContext } from '../stage';

const LABEL = 'the step’s own prompt';
const SHARE = 0.15;

const paragraphs = (...texts: (string | false | undefined)[]) =>
  textPart(LABEL, texts.filter(Boolean).join('\n\n'), SHARE);

const VALUES: Record<Variable, (context: ModelFreeContext) => Part | Promise<Part>> = {
  task: ({ job }) =>
    paragraphs(
      `<issue>\n${required(job.work, 'intake').text}\n</issue>`,
      job.cursor.stage === 'code' && describeTask(currentTask(job)),
    ),
  plan: ({ job: { work } }) => paragraphs(work.plan?.summary, ...describeTasks(work.plan?.tasks ?? [])),
  async summary({ job, root }) {
    const { work, base } = job;
    const changed = await changedPaths(root, base.commit, work.head);
    return paragraphs(
      job.stack?.summary && `Earlier tasks of the stack:\n${job.stack.summary}`,
      required(work, 'understanding').problem,
      changed.length > 0 && `Changed so far: ${changed.join(', ')}`,
      work.proof && `Test runs: ${work.proof.reason}`,
    );
  },
  review: ({ job: { work } }) => paragraphs(work.review?.summary, work.notes.map(describeNote).join('\n')),
  memory: (context) => memoryPart(context),
};

/** The step's own prompt. Where room is short its variables shrink, each in its own way, before the author's words do. */
export async function instructionsFor(context: ModelFreeContext, step: Step): Promise<Part | undefined> {
  const prompt = redact(step.prompt ?? '').trim();
  if (!prompt) return undefined;
  const used = await Promise.all(
    namesIn(prompt)
      .filter(isVariable)
      .map(async (name) => ({ name, part: await VALUES[name](context) })),
  );
  return {
    label: LABEL,
    share: SHARE,
    fit(tokens) {
      for (let each = tokens; each >= 1; each = Math.floor(each * 0.7)) {
        const values = used.map(({ name, part }) => ({ name, ...part.fit(each) }));
        const text = fillTemplate(
          prompt,
          Object.fromEntries(values.map((one) => [one.name, one.text])),
        ).trim();
        if (estimateTokens(text) <= tokens) return { text, whole: values.every(({ whole }) => whole) };
      }
      return { text: paragraphs(fillTemplate(prompt, {})).fit(tokens).text, whole: false };
    },
  };
}
