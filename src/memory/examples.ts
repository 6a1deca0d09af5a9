import type { Example } from '../domain/memory';
import { bestMatches, subjectTerms } from '../research/relevance';
import type { ResolutionStore } from '../store/resolutions';

const MOST_EXAMPLES = 3;
const MOST_COMPARED = 500;
/** Any two issues of one project share a few words, so alone it takes more of them than beside a common file. */
const TERMS_WITH_COMMON_FILE = 2;
const TERMS_ALONE = 4;
const WEIGHT_OF_COMMON_FILE = 2;

/** The resolved issues that are most like this one, by their words and their files. No model is asked. */
export function similarResolved(
  resolutions: ResolutionStore,
  issue: { id: string; about: string; paths: string[] },
): Example[] {
  const terms = subjectTerms(issue.about);
  return bestMatches(resolutions.latest(issue.id, MOST_COMPARED), ({ about }) => about, terms)
    .flatMap(({ item, score, shared }) => {
      const hasCommonFile = item.paths.some((path) => issue.paths.includes(path));
      const needed = hasCommonFile ? TERMS_WITH_COMMON_FILE : Math.max(TERMS_ALONE, terms.length / 8);
      return shared >= needed ? { item, score: score * (hasCommonFile ? WEIGHT_OF_COMMON_FILE : 1) } : [];
    })
    .sort((a, b) => b.score - a.score)
    .slice(0, MOST_EXAMPLES)
    .map(({ item: { title, paths, patch } }) => ({ title, paths, patch }));
}
