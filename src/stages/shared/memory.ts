import { describeMemory } from '../../domain/memory';
import { problemOf } from '../../domain/problem';
import { redact } from '../../domain/redact';
import { cutMiddle, type Part } from '../../models/budget';
import { memoryTools, type MemoryTool } from '../../memory/tools';
import type { ModelFreeContext, StageContext } from '../stage';
import { untrustedPart } from './untrusted';

const TOKENS_OF_ONE = 300;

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
      notice(`This step went on without memory. ${problemOf(error).message}`);
      return [];
    });
  const recalled = memory.isOn ? await recall() : [];
  if (recalled.length > 0)
    notice(`Recalled from memory: ${recalled.map(({ kind, id }) => `${kind} ${id}`).join(', ')}.`);
  const items = recalled.map((entry) => cutMiddle(redact(describeMemory(entry)), TOKENS_OF_ONE));
  return untrustedPart('memory', 'the memory', items, share);
}

/** The tools as a model that writes its requests as text gets them: none unless its profile has look-ups. */
export const textMemoryTools = ({ knowledge, notice, model }: StageContext): MemoryTool[] =>
  model.profile.lookups > 0 ? memoryTools(knowledge.memory, notice) : [];

/** A line for each tool, with its arguments in capitals. */
export const describeMemoryTools = (context: StageContext, wrap: (request: string) => string): string =>
  textMemoryTools(context)
    .map(({ name, input, description }) => {
      const request = [name, ...Object.keys(input.shape).map((key) => key.toUpperCase())].join(' ');
      return `${wrap(request)} ${description}`;
    })
    .join('\n');

/** Each argument is one word, but for the last, which takes the rest. */
export function runTextTool(tool: MemoryTool, line: string): Promise<string> {
  const keys = Object.keys(tool.input.shape);
  const words = line.trim().split(/\s+/);
  const values = keys.map((_key, index) =>
    index + 1 < keys.length ? words[index]?.replace(/^\[|\]$|:$/g, '') : words.slice(index).join(' '),
  );
  return tool.run(Object.fromEntries(keys.map((key, index) => [key, values[index]])));
}
