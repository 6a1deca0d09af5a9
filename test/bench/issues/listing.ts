// What listing a forge's issues costs at two sizes; docs/benchmarks.md has the method.
import { once } from 'node:events';
import http from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { spawnCli } from '../../support/cli';
import { makeRepository, scratchFolder } from '../../support/repository';
import { markdownTable } from '../table';

const REPORT_CPU =
  '--import=data:text/javascript,process.on(%22exit%22,()=>console.error(%22CPU%22,process.cpuUsage().user+process.cpuUsage().system))';

/** Answers as any of the three does, at no cost that grows with the list. */
async function serve(count: number) {
  const served = { url: '', requests: 0 };
  const server = http.createServer(({ url }, response) => {
    served.requests++;
    const { pathname, searchParams: query } = new URL(url, served.url);
    const page = Number(query.get('page'));
    const asksForChanges = query.has('since') || query.has('updated_after');
    const issues = Array.from({ length: asksForChanges ? 0 : 100 }, (_, at) => {
      const number = count - (page - 1) * 100 - at;
      const [link, time] = [
        `${served.url}/acme/shop/issues/${number}`,
        new Date(number * 60_000).toISOString(),
      ];
      const body = `Step ${number} goes wrong. `.repeat(20);
      const gitLabs = { iid: number, description: body, web_url: link, user_notes_count: 0 };
      return {
        number,
        title: `Issue ${number}`,
        body,
        html_url: link,
        state: 'open',
        labels: [],
        created_at: time,
        updated_at: time,
        ...gitLabs,
      };
    });
    const more = !asksForChanges &&
      page * 100 < count && { link: `<?page=${page + 1}>; rel="next"`, 'x-next-page': page + 1 };
    const reply = pathname.endsWith('/user') ? { id: 1, login: 'me', username: 'me' } : issues;
    response.writeHead(200, { 'content-type': 'application/json', ...more }).end(JSON.stringify(reply));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  served.url = `http://127.0.0.1:${server.address().port}`;
  return served;
}

const FORGES = {
  GitHub: (url: string) => ({ GITHUB_API_URL: `${url}/api/v3` }),
  GitLab: (url: string) => ({ GITLAB_HOST: url }),
  Gitea: (url: string) => ({ GITEA_SERVER_URL: url }),
};

/** The first sync, and then one that finds nothing new. */
async function costOf(variables: (url: string) => object, count: number) {
  const served = await serve(count);
  const repository = makeRepository({ 'a.txt': '' });
  repository.git('remote', 'add', 'origin', `${served.url}/acme/shop.git`);
  const env = { ...variables(served.url), FIXWRIGHT_HOME: scratchFolder('home-'), NODE_OPTIONS: REPORT_CPU };
  let seconds = 0;
  for (const outcome of ['added', 'unchanged']) {
    const { stderr } = await spawnCli(['issues', 'sync', '--pages', '100'], { cwd: repository.root, env });
    expect(stderr).toContain(`${count.toLocaleString('en')} ${outcome}`);
    seconds += Number(/CPU (\d+)\s*$/.exec(stderr)[1]) / 1e6;
  }
  return { seconds, requests: served.requests };
}

test('listing 1,000 and 10,000 issues', async () => {
  const rows = [['Forge', 'CPU, 1,000', 'CPU, 10,000', 'Ratio', 'Requests']];
  for (const [name, variables] of Object.entries(FORGES)) {
    const [few, many] = [await costOf(variables, 1000), await costOf(variables, 10_000)];
    const times = [few, many].map(({ seconds }) => `${seconds.toFixed(1)} s`);
    rows.push([
      name,
      ...times,
      (many.seconds / few.seconds).toFixed(1),
      `${few.requests} and ${many.requests}`,
    ]);
  }
  console.log(markdownTable(rows));
});
