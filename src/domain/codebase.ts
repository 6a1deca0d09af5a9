import { z } from 'zod';
import { Hint } from './issues/issue';
import { Place } from './place';
import { LocatedFile } from './job/understanding';

export const Definition = z.object({
  name: z.string(),
  /** With its enclosing classes or types, joined by dots: `Cart.total`. */
  qualifiedName: z.string(),
  kind: z.enum(['function', 'class', 'other']),
  /** Whole lines, decorators and `export` included, the comment above left out. */
  start: z.int(),
  end: z.int(),
});
export type Definition = z.infer<typeof Definition>;

/** By file, by plain or qualified name, or both. */
export interface DefinitionQuery {
  path?: string | undefined;
  name?: string | undefined;
}
export type PlacedDefinition = Place & Pick<Definition, 'qualifiedName'>;

export const Outline = z.object({
  /** Absent for a file that has no grammar. */
  language: z.string().optional(),
  /** In file order, a class before its methods. */
  definitions: z.array(Definition),
  /** The lines where the text does not parse. */
  errorLines: z.array(z.int()),
});
export type Outline = z.infer<typeof Outline>;

export const IndexReport = z.object({
  files: z.int(),
  chunks: z.int(),
  skipped: z.array(z.object({ path: z.string(), reason: z.string() })),
});
export type IndexReport = z.infer<typeof IndexReport>;

export const IndexStatus = z.object({
  /** From `vectors` on, words and graph are searchable. */
  phase: z.enum(['idle', 'words', 'vectors', 'ready', 'cancelled', 'failed']),
  /** Files, in the current phase. */
  done: z.int(),
  total: z.int(),
  /** Why it failed, or why it runs without vectors. */
  notice: z.string().optional(),
});
export type IndexStatus = z.infer<typeof IndexStatus>;

export const Dependents = z.object({
  /** Functions that call it and classes that extend it. The name is empty for code outside any. */
  callers: z.array(Place.extend({ name: z.string() })),
  importers: z.array(z.string()),
});
export type Dependents = z.infer<typeof Dependents>;

export const SearchRequest = z.object({
  /** The issue, title first. */
  text: z.string(),
  /** More to search for, such as a model's rewriting. It ranks, but is never quoted as the text. */
  extra: z.array(z.string()).default([]),
  hints: z.array(Hint).default([]),
  pinned: z.array(z.string()).default([]),
  dropped: z.array(z.string()).default([]),
  top: z.int().min(1).default(10),
  contextLines: z.int().min(0).default(400),
  /** Whether to find where each file matches best, which means reading them all. */
  withMatches: z.boolean().default(false),
  /** The commit whose text the context's lines refer to. Absent: the files on disk. */
  commit: z.string().optional(),
});
export type SearchRequest = z.input<typeof SearchRequest>;

/** Where to open a file that was found. The name is empty outside any definition. */
export const Match = z.object({ path: z.string(), line: z.int().min(1), name: z.string() });
export type Match = z.infer<typeof Match>;

export const SearchResult = z.object({
  files: z.array(LocatedFile),
  /** Most valuable first, none overlapping, `contextLines` in all at most. */
  context: z.array(Place),
  /** One for each of `files` that has text, if asked for. */
  matches: z.array(Match).optional(),
  /** How sure the search alone is, 0 to 100, that the fix belongs among its first few files, and why. */
  evidence: z.object({ confidence: z.number(), reasons: z.array(z.string()) }),
});
export type SearchResult = z.infer<typeof SearchResult>;
