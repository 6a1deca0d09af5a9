import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { Research } from '../../src/domain/research';
import { environmentAccess } from '../../src/forge/access';
import { Forge } from '../../src/forge/forge';
import { GitHubApi } from '../../src/forge/github/api';
import { errorsIn, isOwnMessage, linksIn, queryWords, versionIn } from '../../src/research/clues';
import { Researcher } from '../../src/research/researcher';
import { useGitHub } from '../support/github/server';
import { makeRepository, scratchFolder } from '../support/repository';
import { COINBOX_ISSUE, networkWith, startSite, useStackOverflow, withCoinbox } from './support';

const SECRET = `ghp_${'a1B2c3'.repeat(6)}`;

function researcherIn(files, { settings = {}, sites = [], ...more } = {}) {
  const { root } = makeRepository(files);
  const cacheFolder = scratchFolder();
  const researcher = new Researcher({
    root,
    cacheFolder,
    settings: () => ({ web: true, searxng: '', ...settings }),
    github: (signal) =>
      new Forge(root, environmentAccess())
        .connection('github.com', { signIn: 'silent', signal })
        .then((connection) => GitHubApi.open(connection)),
    network: networkWith(...sites),
    log: (line) => expect.unreachable(line),
    ...more,
  });
  const consult = async (
    text: string,
    question = {},
    earlier = undefined,
    signal = new AbortController().signal,
  ) =>
    Research.parse(
      await researcher.consult(
        { text, files: ['src/cart.js'], code: files['src/cart.js'], ...question },
        signal,
        { earlier },
      ),
    );
  return { consult, cacheFolder };
}

test('with the web off, the installed version’s own words are quoted and nothing is sent', async () => {
  const [site, answers] = [await startSite({ '/': 'Guide' }), await useStackOverflow()];
  const { consult } = researcherIn(withCoinbox({ homepage: site.url }), {
    settings: { web: false },
    sites: [site],
  });
  const { reasons, findings } = await consult(`${COINBOX_ISSUE}\nSee ${site.url}`, { unsure: true });
  expect(reasons).toEqual(['It names coinbox 2.1.0.']);
  expect(Object.fromEntries(findings.map(({ title, text }) => [title, text]))).toEqual({
    'coinbox 2.1.0, README.md': 'Rounding\n`roundMoney` takes its precision as an option.',
    'coinbox 2.1.0, CHANGELOG.md': '2.0.0: Breaking\n- The precision of `roundMoney` must be an object.',
    'coinbox 2.1.0, dist/index.d.ts':
      '/** Half goes to even. */\nexport declare function roundMoney(amount: number, options: { digits: number }): number;',
  });
  expect(site.connections + answers.connections).toBe(0);
});

test('an issue that gives no reason is not researched', async () => {
  const { consult } = researcherIn({ 'src/cart.js': 'throw new Error(`The basket holds no item ${name}`);' });
  expect((await consult('Adding fails\n\nError: The basket holds no item apple')).searches).toEqual([]);
});

test('every source is asked once, then for the remedy, and a second job is served from the cache', async () => {
  const site = await startSite({
    '/docs': '<nav>precision object</nav><main>Since 2.0 the precision is an object.</main>',
    '/report': `<title>A report</title><p>It broke on Monday with ${SECRET}.</p>`,
    '/blog': '<p>We wrapped the precision in an object.</p>',
  });
  const inside = await startSite({ '/': 'private precision object' });
  site.routes['/searx/search'] = {
    results: [
      { url: null, title: '' },
      { url: `${site.url}/blog`, title: 'A blog' },
      { url: inside.url, title: 'Inside', content: null },
    ],
    unresponsive_engines: [['brave', 'timeout']],
  };
  const [answers, github] = [await useStackOverflow(), await useGitHub()];
  const issue = {
    number: 4,
    title: 'Precision',
    state: 'closed',
    html_url: 'https://forge.invalid/4',

    comments: 1,
  };
  github.route('GET /search/issues', () => ({ items: [issue] }));
  github.route('GET /repos/{owner}/{repo}/issues/{issue_number}/comments', () => [{ body: 'Use digits.' }]);
  github.route('GET /repos/{owner}/{repo}/releases', () => [
    { tag_name: 'v2.2.0', body: 'precision may be a number or an object' },
  ]);
  const { consult, cacheFolder } = researcherIn(
    withCoinbox({ homepage: `${site.url}/docs`, repository: 'acme/coinbox' }),
    {
      settings: { searxng: `${site.url}/searx/` },
      sites: [site],
    },
  );
  const text = `${COINBOX_ISSUE} in /home/ada/shop for ${SECRET}\nSee ${site.url}/report.`;

  const first = await consult(text);
  const both = await consult(text, { remedy: true }, first);
  expect(both.searches.map(({ source, query, problem }) => problem ?? `${source}: ${query}`)).toEqual([
    'installed: coinbox 2.1.0',
    `link: ${site.url}/report`,
    `documentation: ${site.url}/docs`,
    'github: repo:acme/coinbox is:issue TypeError precision must object',
    'stackoverflow: coinbox TypeError precision must object',
    'searxng: coinbox TypeError precision must object',
    'releases: acme/coinbox',
    'github: repo:acme/coinbox is:issue is:closed TypeError precision must object',
    'searxng: coinbox TypeError precision must object fix',
  ]);
  expect(both.findings.slice(0, first.findings.length)).toEqual(first.findings);
  expect(both.findings.slice(3).map(({ title, text }) => [title, text])).toEqual([
    ['A report', 'It broke on Monday with [REDACTED].'],
    [`${site.url}/docs`, 'Since 2.0 the precision is an object.'],
    ['Precision (closed)', 'Use digits.'],
    ['Why is "precision" refused?', 'Pass { digits: 2 } instead.'],
    ['A blog', 'We wrapped the precision in an object.'],
    ['Releases of acme/coinbox', 'v2.2.0\nprecision may be a number or an object'],
  ]);
  expect(answers.requests[0].searchParams.get('q')).toBe('coinbox TypeError precision must object');
  expect(site.requests.find(({ pathname }) => pathname === '/searx/search').search).toContain('format=json');
  expect(inside.connections).toBe(0);

  const sent = () => site.requests.length + answers.requests.length + github.requests.length;
  const before = sent();
  expect(await consult(text)).toEqual(first);
  expect(sent()).toBe(before);
  for (const file of readdirSync(cacheFolder))
    expect(readFileSync(path.join(cacheFolder, file), 'utf8')).not.toContain(SECRET);
});

test('a source that fails says why, and the others still count', async () => {
  const site = await startSite({
    '/search': (_url, response) => response.writeHead(403).end(),
  });
  const [inside, answers] = [await startSite(), await useStackOverflow()];
  answers.routes['/2.3/search/advanced'] = '<html>Down for maintenance';
  await useGitHub();
  const { consult } = researcherIn(withCoinbox({ repository: 'acme/coinbox' }), {
    settings: { searxng: site.url },
    sites: [site],
  });
  const { searches, findings } = await consult(`${COINBOX_ISSUE}\n${site.url}/gone ${inside.url}`);
  expect(searches.map(({ problem }) => problem)).toEqual([
    undefined,
    'The server answered 404',
    'Not read: 127.0.0.1 is not a public address',
    expect.stringContaining('search/issues'),
    'Its answer could not be read',
    expect.stringContaining('search.formats'),
  ]);
  expect(findings).toHaveLength(3);

  const problems = async () =>
    (await consult('Totals are rounded down', { unsure: true })).searches.map(({ problem }) => problem);
  const quota = 'too many requests from this IP, more requests available in 600 seconds';
  const throttled = { error_id: 502, error_name: 'throttle_violation', error_message: quota };
  answers.routes['/2.3/search/advanced'] = (_url, response) =>
    response.writeHead(400).end(JSON.stringify(throttled));
  site.routes['/search'] = { results: [], unresponsive_engines: [['brave', 'timeout']] };
  expect(await problems()).toEqual([`It refused: ${quota}`, 'Its engines failed: brave: timeout']);
  site.routes['/search'] = (_url, response) => response.writeHead(429).end('Too Many Requests');
  expect((await problems())[1]).toContain('limiter.toml');
});

test('a source that never answers is given up', async () => {
  const site = await startSite({ '/': () => undefined });
  const { consult } = researcherIn({ 'a.js': '' }, { sites: [site], sourceMilliseconds: 50 });
  expect((await consult(`See ${site.url}/`)).searches[0].problem).toBe('No answer in time');
});

test('cancelling ends a request that hangs', async () => {
  const stop = new AbortController();
  const site = await startSite({ '/': () => stop.abort(new Error('Cancelled')) });
  const { consult } = researcherIn({ 'a.js': '' }, { sites: [site] });
  await expect(consult(`See ${site.url}/`, {}, undefined, stop.signal)).rejects.toThrow('Cancelled');
});

test('Stack Overflow’s request for a pause is obeyed, and a private package is not named', async () => {
  const answers = await useStackOverflow({ backoff: 60 });
  const { consult } = researcherIn(withCoinbox({ private: true, repository: 'acme/coinbox' }));
  expect((await consult(COINBOX_ISSUE)).searches.map(({ query }) => query)).toEqual([
    'coinbox 2.1.0',
    'TypeError precision must object',
  ]);
  expect((await consult('Totals are rounded down', { unsure: true })).searches[0].problem).toBe(
    'It is rate-limiting requests',
  );
  expect(answers.requests).toHaveLength(2);
});

test('a query holds no secret, address, operator or name of the repository’s', () => {
  const text = `ECONNREFUSED 10.1.2.3:5432 db.acme.com ada@acme.example C:\\Users\\ada ${SECRET} password=hunter2 cartTotal() -is:open "pool" 4111111111111111 OR`;
  expect(queryWords(text, new Set(['cartTotal']))).toEqual(['ECONNREFUSED', 'open', 'pool']);
});

test('only plain links in the prose are followed', () => {
  const text = `[a](https://a.invalid/x). \`https://b.invalid\` https://c.invalid/i.png https://d.invalid/?token=abc https://u:p@e.invalid command:x file:///x`;
  expect(linksIn(text)).toEqual(['https://a.invalid/x']);
});

test.each([
  ['Crashes since Node 22.3', 'Node 22.3'],
  ['Broken after upgrading to Postgres 17', 'Postgres 17'],
  ['The total with price 2.50 is wrong', undefined],
])('%j blames %j', (text, version) => expect(versionIn(text)).toBe(version));

test.each([
  ['Error: Unknown coupon "SPRING" for this shop', true],
  ["TypeError: Cannot read properties of undefined (reading 'price')", false],
  ['error[E0502]: cannot borrow `cart` as mutable', false],
])('%j is the repository’s own: %j', async (text, isOwn) => {
  const { root } = makeRepository({
    'src/a.js': 'throw new Error(`Unknown coupon "${code}" for this shop`);\n// We read properties here.',
    'CHANGELOG.md': 'Fixed "Cannot read properties of undefined"',
  });
  expect(await isOwnMessage(root, 'HEAD', errorsIn(text)[0])).toBe(isOwn);
});
