import type { Library } from '../libraries/library';
import type { SourceQuery, Topic } from '../topic';
import type { Network } from '../web/guard';
import { readPage } from '../web/web';
import { readReleases, searchIssues, type GitHubReader } from './github';
import { searchSearxng } from './searxng';
import { searchStackOverflow } from './stack-overflow';

export interface Services {
  github: (signal: AbortSignal) => Promise<GitHubReader>;
  /** Empty if the user has none. */
  searxng: string;
  network?: Network;
}

/** GitHub finds only issues that contain every word. */
const MAX_GITHUB_WORDS = 5;
/** With fewer, any answer would be chance. */
const MIN_WORDS = 2;

function page(source: SourceQuery['source'], url: string, { network }: Services): SourceQuery {
  const chosen = source === 'link';
  return {
    source,
    query: url,
    run: async (signal) => [{ ...(await readPage(url, signal, network)), chosen }],
  };
}

function aboutLibrary(library: Library, { words, remedy }: Topic, services: Services): SourceQuery[] {
  const { documentation, changelog, repository } = library;
  const queries: SourceQuery[] = [];
  // A repository's front page is the README that is already on disk.
  if (documentation && !/^https?:\/\/github\.com\/[^/]+\/[^/]+\/?$/.test(documentation))
    queries.push(page('documentation', documentation, services));
  if (remedy && changelog) queries.push(page('releases', changelog, services));
  if (!repository) return queries;
  if (remedy && !changelog)
    queries.push({
      source: 'releases',
      query: repository,
      run: async (signal) => readReleases(await services.github(signal), repository),
    });
  if (words.length >= MIN_WORDS) {
    const query = `repo:${repository} is:issue${remedy ? ' is:closed' : ''} ${words.slice(0, MAX_GITHUB_WORDS).join(' ')}`;
    queries.push({
      source: 'github',
      query,
      run: async (signal) => searchIssues(await services.github(signal), repository, query),
    });
  }
  return queries;
}

/**
 * All that there is to ask on the web. Looking for a solution adds release notes, closed issues and a search for the
 * fix.
 */
export function online(topic: Topic, services: Services): SourceQuery[] {
  const libraries = topic.libraries.filter(({ isPrivate }) => !isPrivate);
  const queries = [
    ...topic.links.map((link) => page('link', link, services)),
    ...libraries.flatMap((library) => aboutLibrary(library, topic, services)),
  ];
  if (topic.words.length < MIN_WORDS) return queries;
  const query = [...libraries.slice(0, 1).map(({ name }) => name), ...topic.words].join(' ');
  queries.push({ source: 'stackoverflow', query, run: (signal) => searchStackOverflow(query, signal) });
  if (services.searxng) {
    const wider = topic.remedy ? `${query} fix` : query;
    queries.push({
      source: 'searxng',
      query: wider,
      run: (signal) => searchSearxng(services.searxng, wider, signal, services.network),
    });
  }
  return queries;
}
