import { parse } from 'jsonc-parser';
import { z } from 'zod';
import { countTerms } from '../codebase/words';
import { MemoryEntry, type MemoryLink } from '../domain/memory';
import { failure } from '../domain/problem';
import { bestMatches } from '../research/relevance';
import type { MemoryGraph } from './graph';
import type { McpConnection } from './mcp-connection';

const Entity = z.object({ name: z.string(), entityType: z.string(), observations: z.array(z.string()) });
type Entity = z.infer<typeof Entity>;
const Nodes = z.object({
  entities: z.array(Entity),
  relations: z.array(z.object({ from: z.string(), to: z.string(), relationType: z.string() })),
});

/** An entity has no fields of its own, so one observation holds ours. */
const LABEL = 'fixwright:{';
const FORMAT = 1;
const Label = MemoryEntry.pick({ author: true, updatedAt: true }).extend({
  format: z.literal(FORMAT),
  project: z.string().nullable(),
});

const isLabel = (observation: string) => observation.startsWith(LABEL);

/** A server with the tools of the protocol's reference memory server. What other programs put there counts as global. */
export class McpGraph implements MemoryGraph {
  constructor(
    private readonly connection: McpConnection,
    private readonly project: string,
  ) {}

  async list() {
    const entries = this.entriesOf((await this.read('read_graph', {})).entities);
    return entries.reverse().sort((a, b) => (b.updatedAt ?? 0) - (a.updatedAt ?? 0));
  }

  /** The server's own search takes the whole query for one substring, and does not rank. */
  async search(query: string, most: number) {
    const entries = await this.list();
    const textOf = ({ id, text }: MemoryEntry) => `${id}\n${text}`;
    return bestMatches(entries, textOf, countTerms(query).keys())
      .slice(0, most)
      .map(({ item }) => item);
  }

  async get(ids: string[]) {
    return this.entriesOf((await this.read('open_nodes', { names: ids })).entities);
  }

  async put({ id, kind, text, scope, author, updatedAt }: MemoryEntry) {
    const project = scope === 'global' ? null : this.project;
    const label = LABEL + JSON.stringify({ format: FORMAT, project, author, updatedAt }).slice(1);
    // A text that began like the label would be taken for it.
    const observations = [isLabel(text) ? ` ${text}` : text, label];
    const [earlier] = (await this.read('open_nodes', { names: [id] })).entities;
    if (!earlier) {
      await this.connection.call('create_entities', {
        entities: [{ name: id, entityType: kind, observations }],
      });
      return;
    }
    // The new text goes in before the old one goes out, so a failure in between loses nothing.
    await this.connection.call('add_observations', {
      observations: [{ entityName: id, contents: observations }],
    });
    const outdated = earlier.observations.filter((one) => !observations.includes(one));
    await this.connection.call('delete_observations', {
      deletions: [{ entityName: id, observations: outdated }],
    });
  }

  async remove(id: string) {
    await this.connection.call('delete_entities', { entityNames: [id] });
  }

  async link({ from, relation, to }: MemoryLink) {
    await this.connection.call('create_relations', { relations: [{ from, to, relationType: relation }] });
  }

  /** Older servers answer `open_nodes` only with links that have both ends among the names. */
  async linksOf(ids: string[]) {
    const wanted = new Set(ids);
    return (await this.read('read_graph', {})).relations
      .filter(({ from, to }) => wanted.has(from) || wanted.has(to))
      .map(({ from, to, relationType }) => ({ from, relation: relationType, to }));
  }

  close() {
    return this.connection.close();
  }

  private async read(tool: string, input: Record<string, unknown>) {
    const nodes = Nodes.safeParse(parse(await this.connection.call(tool, input))).data;
    if (!nodes)
      throw failure(`The memory server’s answer to ${tool} is no graph. Check the setting memory.server.`);
    return nodes;
  }

  private entriesOf(entities: Entity[]): MemoryEntry[] {
    return entities.flatMap(({ name: id, entityType: kind, observations }): MemoryEntry[] => {
      const text = observations.filter((one) => !isLabel(one)).join('\n');
      const written = observations.findLast(isLabel);
      if (!written) return [{ id, kind, text, scope: 'global', author: 'other' }];
      // A label in a newer format may mean another project, so its entity is left alone.
      const label = Label.safeParse(parse(written.slice(LABEL.length - 1))).data;
      if (!label || (label.project ?? this.project) !== this.project) return [];
      const { author, updatedAt, project } = label;
      return [{ id, kind, text, scope: project === null ? 'global' : 'project', author, updatedAt }];
    });
  }
}
