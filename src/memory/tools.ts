import { z } from 'zod';
import { defineTool, type Tool } from '../agent/tool';
import { describeMemory } from '../domain/memory';
import { badInput } from '../domain/problem';
import { redact } from '../domain/redact';
import { untrusted } from '../domain/untrusted';
import type { Memory } from './memory';

const MOST_FOUND = 8;
const MOST_WRITES = 5;
const LONGEST_ANSWER = 1500;

function describeKinds(memory: Memory): string {
  const kinds = [...memory.kinds()].map(([name, { policy, description }]) => {
    const when = policy === 'automatic' ? '' : 'only if the author asks for it';
    const remarks = [description, when].filter(Boolean).join('; ');
    return remarks ? `${name} (${remarks})` : name;
  });
  return kinds.join(', ');
}

/** The tools for one step; none while memory is off. The user is told of each write through `notice`. */
export function memoryTools(memory: Memory, notice: (text: string) => void): Tool[] {
  if (!memory.isOn) return [];
  let writes = 0;
  const countWrite = () => {
    if (++writes > MOST_WRITES) throw badInput('This step has written enough to memory.');
  };
  return [
    defineTool({
      name: 'memory_search',
      description: 'Finds what is remembered from earlier work.',
      input: z.object({ query: z.string() }),
      title: ({ query }) => `Search memory for ${query}`,
      async run({ query }) {
        const found = (await memory.search(query, MOST_FOUND)).filter((entry) => memory.isRecalled(entry));
        const lines = found.map((entry) => redact(describeMemory(entry)).slice(0, LONGEST_ANSWER));
        return untrusted('memory', lines.join('\n')) || 'Nothing is remembered about that.';
      },
    }),
    defineTool({
      name: 'memory_write',
      description: `Keeps one lasting fact that the code does not show, for later jobs. Kinds: ${describeKinds(memory)}.`,
      input: z.object({ kind: z.string(), text: z.string() }),
      title: ({ text }) => `Remember: ${text}`,
      async run({ kind, text }) {
        countWrite();
        // An issue can talk a model into anything, so what it writes never reaches another repository.
        const entry = await memory.write({ kind, text, scope: 'project', author: 'model' });
        notice(`The model wrote to memory: ${describeMemory(entry).slice(0, 300)}`);
        return `Remembered as [${entry.id}].`;
      },
    }),
    defineTool({
      name: 'memory_link',
      description: 'Joins two memories by their ids, so that finding one recalls the other.',
      input: z.object({ from: z.string(), to: z.string(), relation: z.string() }),
      title: () => 'Link two memories',
      async run(link) {
        countWrite();
        await memory.link(link);
        notice(`The model linked the memories ${link.from} and ${link.to}.`);
        return 'Linked.';
      },
    }),
  ];
}
