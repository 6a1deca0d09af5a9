import type { MemoryEntry, MemoryLink } from '../domain/memory';

/** Where memories are kept, as one project sees it: its own and the global ones. It stores what it is given. */
export interface MemoryGraph {
  /** Newest first. */
  list(): Promise<MemoryEntry[]>;
  /** Those that hold any word of the query, best first. */
  search(query: string, most: number): Promise<MemoryEntry[]>;
  get(ids: string[]): Promise<MemoryEntry[]>;
  /** Adds it, or replaces the text and scope of the one with its id. */
  put(entry: MemoryEntry): Promise<void>;
  /** Its links go with it. */
  remove(id: string): Promise<void>;
  link(link: MemoryLink): Promise<void>;
  /** The links with either end among these. */
  linksOf(ids: string[]): Promise<MemoryLink[]>;
  close(): Promise<void>;
}
