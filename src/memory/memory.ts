import path from 'node:path';
import { countTerms } from '../codebase/words';
import {
  kindName,
  kindsOf,
  MAX_MEMORY_CHARACTERS,
  type MemoryEntry,
  type MemoryKind,
  type MemoryLink,
  type MemorySettings,
} from '../domain/memory';
import { badInput } from '../domain/problem';
import { redact } from '../domain/redact';
import { containsAll } from '../domain/text-search';
import { subjectTerms } from '../research/relevance';
import { newId } from '../store/columns';
import type { MemoryGraph } from './graph';
import { LocalGraph } from './local-graph';

export interface MemoryOptions {
  home: string;
  /** The key of the repository, the same for all its worktrees. */
  project: string;
  settings(): MemorySettings;
}

export type MemoryDraft = Pick<MemoryEntry, 'kind' | 'text' | 'author'> &
  Partial<Pick<MemoryEntry, 'id' | 'scope'>>;

const HOPS = 2;
const MOST_FOUND = 20;
const MOST_RECALLED = 5;
const FEWEST_SHARED_TERMS = 2;

function checkedText(text: string): string {
  if (text.length > MAX_MEMORY_CHARACTERS) {
    const limit = MAX_MEMORY_CHARACTERS.toLocaleString('en');
    throw badInput(`A memory holds at most ${limit} characters. Shorten it, or write it as several.`);
  }
  if (!text.trim()) throw badInput('A memory needs some text.');
  return redact(text.replaceAll('\0', '').trim());
}

/** What one project remembers. Every write passes the redactor here, whoever makes it and wherever it is kept. */
export class Memory {
  private opened: { settings: string; graph: Promise<MemoryGraph> } | undefined;

  constructor(private readonly options: MemoryOptions) {}

  get isOn(): boolean {
    return this.options.settings().backend !== 'off';
  }

  /** The kinds that are not off. */
  kinds(): Map<string, MemoryKind> {
    return new Map([...kindsOf(this.options.settings())].filter(([, { policy }]) => policy !== 'off'));
  }

  async list(): Promise<MemoryEntry[]> {
    return (await this.graph()).list();
  }

  /** The best matches first, then what lies within two links of them. */
  async search(query: string, most = MOST_FOUND): Promise<MemoryEntry[]> {
    const graph = await this.graph();
    if (!query.trim()) throw badInput('Give some words to search for.');
    // Whole words rank; a word that is half typed, or too common to rank, is still found as it is written.
    const matches = containsAll(query.trim().split(/\s+/));
    const literal = (await graph.list()).filter(({ text }) => matches(text));
    const found = [...(await graph.search(query.trim(), most)), ...literal.slice(0, most)];
    return (await this.withLinked(found)).slice(0, most);
  }

  /** What is relevant to an issue or a task, after the user's latest preferences, which always are. */
  async recall(text: string): Promise<MemoryEntry[]> {
    const graph = await this.graph();
    const terms = subjectTerms(text);
    const matches = (await graph.search(text.slice(0, 5000), MOST_FOUND)).filter((entry) => {
      const held = countTerms(`${entry.id}\n${entry.text}`);
      return this.isRecalled(entry) && terms.filter((term) => held.has(term)).length >= FEWEST_SHARED_TERMS;
    });
    const preferences = (await graph.list()).filter(({ kind }) => kind === 'preference');
    const related = await this.withLinked(matches.slice(0, MOST_RECALLED));
    const recalled = [...preferences.slice(0, MOST_RECALLED), ...related.slice(0, 2 * MOST_RECALLED)];
    return [...new Map(recalled.map((entry) => [entry.id, entry])).values()].filter((one) =>
      this.isRecalled(one),
    );
  }

  /** False for a kind that is off. The user still sees such a memory; no model does. */
  isRecalled({ kind }: MemoryEntry): boolean {
    return kindsOf(this.options.settings()).get(kind)?.policy !== 'off';
  }

  /** Writing what is already there returns that one. */
  async write(draft: MemoryDraft): Promise<MemoryEntry> {
    const graph = await this.graph();
    const kind = kindName(draft.kind);
    const rules = this.kinds().get(kind);
    if (!rules) {
      const usable = [...this.kinds().keys()].join(', ') || 'none';
      throw badInput(
        `The kind "${kind.slice(0, 40)}" is unknown or off. The setting memory.kinds allows: ${usable}.`,
      );
    }
    const text = checkedText(draft.text);
    const scope = draft.scope ?? rules.scope;
    const same = (await graph.list()).find(
      (other) => other.text === text && other.kind === kind && other.scope === scope,
    );
    if (same) return same;
    const entry = { id: draft.id ?? newId(), kind, text, scope, author: draft.author, updatedAt: Date.now() };
    await graph.put(entry);
    return entry;
  }

  /** An edited memory is the user's own. With `seenText`, a text that has changed since is not replaced. */
  async edit(
    id: string,
    { seenText, ...changes }: Partial<Pick<MemoryEntry, 'text' | 'scope'>> & { seenText?: string },
  ): Promise<MemoryEntry> {
    const earlier = await this.get(id);
    if (changes.text !== undefined && seenText !== undefined && seenText !== earlier.text)
      throw badInput('This memory was changed elsewhere while you edited it. Check its new text first.');
    const text = checkedText(changes.text ?? earlier.text);
    const entry: MemoryEntry = {
      ...earlier,
      text,
      scope: changes.scope ?? earlier.scope,
      author: 'user',
      updatedAt: Date.now(),
    };
    await (await this.graph()).put(entry);
    return entry;
  }

  async remove(id: string): Promise<void> {
    await this.get(id);
    await (await this.graph()).remove(id);
  }

  async link({ from, relation, to }: MemoryLink): Promise<void> {
    await Promise.all([this.get(from), this.get(to)]);
    if (from === to) throw badInput('A link joins two different memories.');
    await (await this.graph()).link({ from, relation: checkedText(relation).slice(0, 80), to });
  }

  /** All that this project can see, with the links within it. */
  async export(): Promise<{ format: 1; memories: MemoryEntry[]; links: MemoryLink[] }> {
    const memories = await this.list();
    const ids = new Set(memories.map(({ id }) => id));
    const links = await (await this.graph()).linksOf([...ids]);
    return { format: 1, memories, links: links.filter(({ from, to }) => ids.has(from) && ids.has(to)) };
  }

  async find(id: string): Promise<MemoryEntry | undefined> {
    return (await (await this.graph()).get([id]))[0];
  }

  async close(): Promise<void> {
    const graph = this.opened?.graph;
    this.opened = undefined;
    await graph?.then((open) => open.close()).catch(() => undefined);
  }

  private async get(id: string): Promise<MemoryEntry> {
    const entry = await this.find(id);
    if (!entry) throw badInput(`There is no memory ${id.slice(0, 80)} here. It may have been deleted.`);
    return entry;
  }

  private async withLinked(start: MemoryEntry[]): Promise<MemoryEntry[]> {
    const graph = await this.graph();
    const reached = new Map(start.map((entry) => [entry.id, entry]));
    let edge = start;
    for (let hop = 0; hop < HOPS && edge.length > 0; hop++) {
      const links = await graph.linksOf(edge.map(({ id }) => id));
      const next = links.flatMap(({ from, to }) => [from, to]).filter((id) => !reached.has(id));
      edge = next.length > 0 ? (await graph.get(next)).slice(0, MOST_FOUND) : [];
      for (const entry of edge) reached.set(entry.id, entry);
    }
    return [...reached.values()];
  }

  /** Follows the settings, which can change while a window is open. Nothing is made on disk while memory is off. */
  private async graph(): Promise<MemoryGraph> {
    const { backend, server } = this.options.settings();
    const settings = JSON.stringify([backend, server]);
    if (this.opened?.settings !== settings) {
      void this.close();
      this.opened = { settings, graph: this.open() };
    }
    const { opened } = this;
    return opened.graph.catch((error: unknown) => {
      if (this.opened === opened) this.opened = undefined;
      throw error;
    });
  }

  private async open(): Promise<MemoryGraph> {
    const { home, project } = this.options;
    const { backend, server } = this.options.settings();
    if (backend === 'off')
      throw badInput(
        'Memory is off. Turn it on with "fixwright memory use local", or in the editor’s settings.',
      );
    if (backend === 'local') return new LocalGraph(path.join(home, 'memory.sqlite'), project);
    if (!server.command)
      throw badInput('Memory is set to an MCP server, but memory.server names no command. Add one.');
    const [{ McpGraph }, { McpConnection }] = await Promise.all([
      import('./mcp-graph'),
      import('./mcp-connection'),
    ]);
    return new McpGraph(new McpConnection(server, home), project);
  }
}
