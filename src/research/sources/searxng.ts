import { z } from 'zod';
import type { Page } from '../summary';
import type { Network } from '../web/guard';
import { addressOf, askService, readPage } from '../web/web';

const MOST_RESULTS = 2;
const PAGE_MILLISECONDS = 5000;
const REFUSALS = { 403: 'It refused. Add json to search.formats in its settings.yml' };

const Results = z.object({
  results: z.array(z.object({ url: z.string(), title: z.string(), content: z.string().nullish() })),
});

/** The first results' pages; of one that cannot be read, the search engine's excerpt. */
export async function searchSearxng(
  base: string,
  query: string,
  signal: AbortSignal,
  network?: Network,
): Promise<Page[]> {
  const search = addressOf(base.replace(/\/search\/?$/, ''), 'search', { q: query, format: 'json' });
  const { results } = await askService(search, Results, signal, REFUSALS);
  const soon = AbortSignal.any([signal, AbortSignal.timeout(PAGE_MILLISECONDS)]);
  return Promise.all(
    results.slice(0, MOST_RESULTS).map(({ url, title, content }) =>
      readPage(url, soon, network).then(
        ({ text }) => ({ title, url, text: `${content ?? ''}\n\n${text}` }),
        () => ({ title, url, text: content ?? '' }),
      ),
    ),
  );
}
