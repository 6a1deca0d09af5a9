import { z } from 'zod';
import { describeMemory } from '../domain/memory';
import { badInput, problemOf } from '../domain/problem';
import { redact } from '../domain/redact';
import { untrusted } from '../domain/untrusted';
import type { Memory } from './memory';

export interface MemoryTool {
  name: 'memory_search' | 'memory_write' | 'memory_link';
  description: string;
  input: z.ZodObject<Record<string, z.ZodString>>;
  /** Never rejects: what went wrong is the answer, for the model to read. */
  run(input: unknown): Promise<string>;
}

const MOST_FOUND = 8;
const MOST_WRITES = 5;
const LONGEST_ANSWER = 1500;

function tool<Shape extends Record<string, z.ZodString>>(
  name: MemoryTool['name'],
  description: string,
  shape: Shape,
  work: (input: z.infer<z.ZodObject<Shape>>) => Promise<string>,
): MemoryTool {
  const input = z.object(shape);
  const run = async (given: unknown) => {
    const parsed = input.safeParse(given);
    if (!parsed.success) return `${name} takes ${Object.keys(shape).join(', ')}.`;
    return work(parsed.data).catch((error: unknown) => problemOf(error).message);
  };
  return { name, description, input, run };
}

function describeKinds(memory: Memory): string {
  const kinds = [...memory.kinds()].map(([name, { policy, description }]) => {
    const when = policy === 'automatic' ? '' : 'only if the author asks for it';
    const remarks = [description, when].filter(Boolean).join('; ');
    return remarks ? `${name} (${remarks})` : name;
  });
  return kinds.join(', ');
}

/** The tools for one step; none while memory is off. The user is told of each write through `notice`. */
export function memoryTools(memory: Memory, notice: (text: string) => void): MemoryTool[] {
  if (!memory.isOn) return [];
  let writes = 0;
  const countWrite = () => {
    if (++writes > MOST_WRITES) throw badInput('This step has written enough to memory.');
  };
  return [
    tool(
      'memory_search',
      'Finds what is remembered from earlier work.',
      { query: z.string() },
      async ({ query }) => {
        const found = (await memory.search(query, MOST_FOUND)).filter((entry) => memory.isRecalled(entry));
        const lines = found.map((entry) => redact(describeMemory(entry)).slice(0, LONGEST_ANSWER));
        return untrusted('memory', lines.join('\n')) || 'Nothing is remembered about that.';
      },
    ),
    tool(
      'memory_write',
      `Keeps one lasting fact that the code does not show, for later jobs. Kinds: ${describeKinds(memory)}.`,
      { kind: z.string(), text: z.string() },
      async ({ kind, text }) => {
        countWrite();
        // An issue can talk a model into anything, so what it writes never reaches another repository.
        const entry = await memory.write({ kind, text, scope: 'project', author: 'model' });
        notice(`The model wrote to memory: ${describeMemory(entry).slice(0, 300)}`);
        return `Remembered as [${entry.id}].`;
      },
    ),
    tool(
      'memory_link',
      'Joins two memories by their ids, so that finding one recalls the other.',
      { from: z.string(), to: z.string(), relation: z.string() },
      async (link) => {
        countWrite();
        await memory.link(link);
        notice(`The model linked the memories ${link.from} and ${link.to}.`);
        return 'Linked.';
      },
    ),
  ];
}
