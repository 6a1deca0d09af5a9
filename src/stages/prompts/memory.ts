import { describeMemory } from '../../domain/memory';
import { problemOf } from '../../domain/problem';
import { redact } from '../../domain/redact';
import { shorten } from '../../domain/text';
import { cutMiddle, type Part } from '../../models/budget';
import type { ModelFreeContext } from '../stage';
import { untrustedPart } from './untrusted';

const TOKENS_OF_ONE = 300;
const SHOWN_CHARACTERS = 300;

/** What is remembered about the job's issue, inside its tag. Empty while memory is off, or if it cannot be read. */
export async function memoryPart(
  { job, knowledge: { memory }, notice }: ModelFreeContext,
  share = 0.05,
): Promise<Part> {
  const { intake, understanding } = job.work;
  const about = [intake?.summary, understanding?.problem, intake?.text ?? job.issue.title]
    .filter(Boolean)
    .join('\n');
  const recall = () =>
    memory.recall(about).catch((error: unknown) => {
      notice(`This step continued without memory. ${problemOf(error).message}`);
      return [];
    });
  const recalled = memory.isOn ? await recall() : [];
  for (const { kind, text } of recalled)
    notice(`Recalled from memory (${kind}): ${shorten(redact(text), SHOWN_CHARACTERS)}`);
  const items = recalled.map((entry) => cutMiddle(redact(describeMemory(entry)), TOKENS_OF_ONE));
  return untrustedPart('memory', 'the memory', items, share);
}
