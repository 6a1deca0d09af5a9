import type { Hint } from '../../domain/issue';
import type { Job } from '../../domain/job';
import { textPart, type Part } from '../../models/budget';
import { settled } from '../stage';

function describeHint({ kind, path, start, end, text }: Hint): string {
  const lines = start === undefined ? '' : `:${start}${end && end !== start ? `-${end}` : ''}`;
  if (kind === 'diagnostic') return `- The editor reported at ${path}${lines}: ${text ?? ''}`;
  return kind === 'selection' ? `- They had selected ${path}${lines}` : `- They had ${path} open`;
}

/** The issue in English, with what its author has added since. */
export function issuePart({ work, hints }: Job, share = 0.25): Part {
  const sections = [settled(work, 'intake').text];
  if (hints.length > 0) sections.push(`When the author wrote this:\n${hints.map(describeHint).join('\n')}`);
  if (work.answer?.text)
    sections.push(`Asked "${work.answer.question}", the author answered: ${work.answer.text}`);
  return textPart('the issue', sections.join('\n\n'), share);
}
