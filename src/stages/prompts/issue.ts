import type { Hint } from '../../domain/issues/issue';
import { estimateTokens, listPart, textPart, type Part } from '../../models/budget';
import { required, type ModelFreeContext } from '../stage';

function describeHint({ kind, path, start, end, text }: Hint): string {
  const lines = start === undefined ? '' : `:${start}${end && end !== start ? `-${end}` : ''}`;
  if (kind === 'diagnostic') return `- The editor reported at ${path}${lines}: ${text ?? ''}`;
  return kind === 'selection' ? `- They had selected ${path}${lines}` : `- They had ${path} open`;
}

const EARLIER_TASKS =
  'This is one task of a series. The code already holds the work of those before it, which are, latest first:';
const SHARE_OF_EARLIER_TASKS = 0.35;

/** Where room is short, the oldest of a stack's earlier tasks go first, and the task itself keeps most of it. */
function withEarlierTasks(issue: Part, summary: string): Part {
  const earlier = listPart('', [EARLIER_TASKS, ...summary.split('\n\n').reverse()], 1);
  return {
    ...issue,
    fit(tokens) {
      const spare = tokens - estimateTokens(issue.fit(tokens).text);
      const before = earlier.fit(Math.max(spare, tokens * SHARE_OF_EARLIER_TASKS) - 4);
      const own = issue.fit(tokens - estimateTokens(before.text) - 4);
      return { text: `${own.text}\n\n${before.text}`, whole: own.whole && before.whole };
    },
  };
}

/** The issue in English, with what its author has added since. */
export function issuePart({ job, told }: Pick<ModelFreeContext, 'job' | 'told'>, share = 0.25): Part {
  const { work, hints, stack } = job;
  const sections = [required(work, 'intake').text];
  if (hints.length > 0) sections.push(`When the author wrote this:\n${hints.map(describeHint).join('\n')}`);
  if (work.answer?.text)
    sections.push(`Asked "${work.answer.question}", the author answered: ${work.answer.text}`);
  sections.push(...told.map((text) => `While the job worked, the author added: ${text}`));
  const issue = textPart('the issue', sections.join('\n\n'), share);
  return stack?.summary ? withEarlierTasks(issue, stack.summary) : issue;
}
