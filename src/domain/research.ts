import { z } from 'zod';

/** The only kind of link that is stored or drawn. */
export const WebAddress = z.url({ protocol: /^https?$/ });

export const ResearchSource = z.enum([
  'link',
  'installed',
  'documentation',
  'releases',
  'github',
  'stackoverflow',
  'searxng',
]);
export type ResearchSource = z.infer<typeof ResearchSource>;

export const SOURCE_NAMES: Record<ResearchSource, string> = {
  link: 'Link in the issue',
  installed: 'Installed package',
  documentation: 'Documentation',
  releases: 'Release notes',
  github: 'GitHub issues',
  stackoverflow: 'Stack Overflow',
  searxng: 'SearXNG',
};

/** The passages of one page or file that are relevant to the issue, word for word. */
export const ResearchFinding = z.object({
  source: ResearchSource,
  title: z.string(),
  /** For an installed file, the package's documentation. */
  url: WebAddress.optional(),
  text: z.string(),
});
export type ResearchFinding = z.infer<typeof ResearchFinding>;

/** One question put to one source. */
export const Search = z.object({
  source: ResearchSource,
  /** Exactly what was sent or read. */
  query: z.string(),
  found: z.int(),
  /** Why the source gave no answer. */
  problem: z.string().optional(),
});
export type Search = z.infer<typeof Search>;

/** It only grows, so a finding keeps its number: its place in the list, from 1. */
export const Research = z.object({
  reasons: z.array(z.string()),
  /** The web was turned on. */
  web: z.boolean(),
  searches: z.array(Search),
  findings: z.array(ResearchFinding),
});
export type Research = z.infer<typeof Research>;

export const Citation = ResearchFinding.omit({ text: true }).extend({ number: z.int() });
export type Citation = z.infer<typeof Citation>;

export const ResearchSettings = z.object({
  web: z.boolean().default(false),
  searxng: z.union([z.literal(''), WebAddress], 'Give an http or https address.').default(''),
});
export type ResearchSettings = z.infer<typeof ResearchSettings>;

export const describeCitation = ({ number, title, url }: Citation) =>
  `[${number}] ${title}${url ? ` (${url})` : ''}`;

export function outcomeOfSearch({ found, problem }: Search): string {
  return problem ?? (found > 0 ? `${found} found` : 'Nothing relevant');
}
