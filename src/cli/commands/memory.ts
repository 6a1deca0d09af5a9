import { mkdir, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { applyEdits, modify } from 'jsonc-parser';
import { MemoryBackend, type MemoryEntry, type MemoryScope } from '../../domain/memory';
import { badInput } from '../../domain/problem';
import type { Memory } from '../../memory/memory';
import { withHost, type CommonOptions } from '../host';
import { withProject } from '../project';
import type { Result } from '../result';
import { lines } from '../terminal';

type WriteOptions = CommonOptions & { kind: string; scope?: MemoryScope };

const withMemory = (options: CommonOptions, work: (memory: Memory) => Promise<Result>) =>
  withProject(options, ({ knowledge }) => work(knowledge.memory));

const brief = ({ id, kind, text }: MemoryEntry) => ({ id, kind, text });

const rowOf = ({ id, kind, scope, text }: MemoryEntry) =>
  `${id}  ${kind}${scope === 'global' ? ', global' : ''}\n${text.replace(/^/gm, '  ')}`;

const listOf = (entries: MemoryEntry[], none: string): Result => ({
  json: entries.map(brief),
  text: lines(entries.length > 0 ? entries.map(rowOf) : [none]),
});

const stored = (entry: MemoryEntry): Result => ({ json: brief(entry), text: lines([rowOf(entry)]) });

/** Changes the one setting, and leaves the rest of the file as it is, comments too. */
export const use = (name: string, options: CommonOptions): Promise<Result> =>
  withHost(options, async (host) => {
    const backend = MemoryBackend.safeParse(name.toLowerCase()).data;
    if (!backend) throw badInput(`There is no memory backend "${name}". Use off, local or mcp.`);
    const file = path.join(host.home, 'config.json');
    if (backend === 'mcp' && !host.settings().memory.server.command)
      throw badInput(
        `First name the server in ${file}: { "memory": { "server": { "command": "…", "args": [] } } }`,
      );
    await mkdir(host.home, { recursive: true });
    const text = new TextDecoder().decode(await readFile(file, { flag: 'a+' }));
    const formattingOptions = { insertSpaces: true, tabSize: 2, insertFinalNewline: true };
    await writeFile(
      file,
      applyEdits(text, modify(text, ['memory', 'backend'], backend, { formattingOptions })),
    );
    const said =
      backend === 'off'
        ? 'Memory is off. Stored memories are kept.'
        : `Memory is on, with the ${backend} backend.`;
    return { json: { backend }, text: lines([said]) };
  });

export const write = (words: string[], { kind, scope, ...options }: WriteOptions) =>
  withMemory(options, async (memory) =>
    stored(await memory.write({ kind, scope, text: words.join(' '), author: 'user' })),
  );

export const search = (words: string[], options: CommonOptions) =>
  withMemory(options, async (memory) => listOf(await memory.search(words.join(' ')), 'Nothing matches.'));

export const list = (options: CommonOptions) =>
  withMemory(options, async (memory) => listOf(await memory.list(), 'Nothing is remembered yet.'));

export const edit = (id: string, words: string[], { scope, ...options }: Omit<WriteOptions, 'kind'>) =>
  withMemory(options, async (memory) => stored(await memory.edit(id, { text: words.join(' '), scope })));

export const link = (
  from: string,
  to: string,
  { relation, ...options }: CommonOptions & { relation: string },
) =>
  withMemory(options, async (memory) => {
    await memory.link({ from, relation, to });
    return { json: { from, to }, text: lines([`Linked ${from} to ${to}.`]) };
  });

export const remove = (id: string, options: CommonOptions) =>
  withMemory(options, async (memory) => {
    await memory.remove(id);
    return { json: { id }, text: lines([`Deleted ${id}.`]) };
  });

export const exportAll = (options: CommonOptions) =>
  withMemory(options, async (memory) => {
    const json = await memory.export();
    return { json, text: lines([JSON.stringify(json, null, 2)]) };
  });
