import { describeCitation, outcomeOfSearch, SOURCE_NAMES, type Research } from '../domain/research';

/** The queries and sources that have been added since `earlier`. */
export function describeResearch(research: Research | undefined, earlier: Research | undefined): string[] {
  const searches = research?.searches.slice(earlier?.searches.length) ?? [];
  if (!research || searches.length === 0) return [];
  const sources = research.findings.map((finding, index) =>
    describeCitation({ ...finding, number: index + 1 }),
  );
  return [
    earlier ? 'Research' : `Research. ${research.reasons.join(' ')}`,
    ...searches.map(
      (search) => `  ${SOURCE_NAMES[search.source]}: ${search.query} (${outcomeOfSearch(search)})`,
    ),
    ...sources.slice(earlier?.findings.length).map((line) => `  ${line}`),
  ];
}
