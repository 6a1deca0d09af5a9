import { z } from 'zod';
import { failure } from '../../domain/problem';
import { listed } from '../../domain/text';
import type { SourcePage } from '../summary';
import type { Network } from '../web/guard';
import { addressOf, askService, readPage } from '../web/web';

const MAX_RESULTS = 2;
const PAGE_MILLISECONDS = 5000;
const ERRORS: Partial<Record<number, string>> = {
  403: 'It refused. Add json to search.formats in its settings.yml',
  429: 'Its limiter blocks automated requests. Add this machine to pass_ip in its limiter.toml',
};

const Results = z.object({
  results: z.array(z.object({ url: z.string().nullish(), title: z.string(), content: z.string().nullish() })),
  unresponsive_engines: z.array(z.array(z.string())).catch([]),
});

/** The first results' pages; of one that cannot be read, the search engine's excerpt. */
export async function searchSearxng(
  base: string,
  query: string,
  signal: AbortSignal,
  network?: Network,
): Promise<SourcePage[]> {
  const search = addressOf(base.replace(/\/search\/?$/, ''), 'search', { q: query, format: 'json' });
  const reply = await askService(search, Results, signal, (status) => ERRORS[status]);
  const results = reply.results.flatMap(({ url, ...result }) => (url ? { url, ...result } : []));
  // It answers 200 even when its engines have all failed, which must not be cached as "nothing found".
  const failed = reply.unresponsive_engines.map((engine) => engine.join(': '));
  if (results.length === 0 && failed.length > 0) throw failure(`Its engines failed: ${listed(failed)}`);
  const soon = AbortSignal.any([signal, AbortSignal.timeout(PAGE_MILLISECONDS)]);
  return Promise.all(
    results.slice(0, MAX_RESULTS).map(({ url, title, content }) =>
      readPage(url, soon, network).then(
        ({ text }) => ({ title, url, text: `${content ?? ''}\n\n${text}` }),
        () => ({ title, url, text: content ?? '' }),
      ),
    ),
  );
}
