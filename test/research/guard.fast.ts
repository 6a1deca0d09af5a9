import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { isPublicAddress } from '../../src/research/web/guard';
import { mainText } from '../../src/research/web/html';
import { readPage } from '../../src/research/web/web';
import { networkWith, redirectTo, startSite } from './support';

// Each address that is fetched here, and each answer of the resolver, is a server that the test has started.
const { signal } = new AbortController();
const refusal = { cause: { message: expect.stringContaining('is not a public address') } };

test('only public addresses count as public', () => {
  const others =
    `127.0.0.1 127.8.8.8 0.0.0.0 10.0.0.1 172.16.0.1 172.31.255.255 192.168.1.1 169.254.1.1 100.64.0.1
    224.0.0.1 255.255.255.255 198.18.0.1 :: ::1 fe80::1 fe80::1%eth0 fd00::1 fec0::1 ff02::1 ::ffff:127.0.0.1
    ::ffff:a00:1 ::7f00:1 64:ff9b::a00:1 2002:a00:1:: nonsense`.split(/\s+/);
  expect(others.filter(isPublicAddress)).toEqual([]);
  expect(['11.0.0.1', '172.32.0.1', '2a00:1::1', '::ffff:11.0.0.1'].every(isPublicAddress)).toBe(true);
});

test('a page is read from the address that was checked, and its name is resolved once', async () => {
  const site = await startSite({ '/': '<title>Guide</title><p>Hello</p>' });
  const network = networkWith(site);
  const page = await readPage(`http://docs.invalid:${site.port}/`, signal, network);
  expect(page).toMatchObject({ title: 'Guide', text: 'Hello' });
  expect(network.resolve.mock.calls).toEqual([['docs.invalid']]);
});

test.each(['inside.invalid', '127.0.0.1', '2130706433', '0x7f.1', '[::ffff:127.0.0.1]'])(
  'a private server at %s is not connected to, directly or after redirects',
  async (host) => {
    const inside = await startSite({ '/': 'private' });
    const target = `http://${host}:${inside.port}/`;
    const site = await startSite({ '/one': redirectTo('/two'), '/two': redirectTo(target) });
    const network = networkWith(site);
    await expect(readPage(target, signal, network)).rejects.toMatchObject(refusal);
    await expect(readPage(`http://docs.invalid:${site.port}/one`, signal, network)).rejects.toMatchObject(
      refusal,
    );
    expect(site.requests).toHaveLength(2);
    expect(inside.connections).toBe(0);
  },
);

test('a name that turns private between two connections is refused at the second', async () => {
  const site = await startSite({
    '/one': (_url, response) => response.writeHead(302, { location: '/two', connection: 'close' }).end(),
    '/two': 'private',
  });
  let checks = 0;
  const network = { ...networkWith(), mayReach: () => ++checks === 1 };
  await expect(readPage(`http://docs.invalid:${site.port}/one`, signal, network)).rejects.toMatchObject(
    refusal,
  );
  expect(site.connections).toBe(1);
});

test('with no network given, loopback is refused', async () => {
  const inside = await startSite({ '/': 'private' });
  await expect(readPage(inside.url, signal)).rejects.toMatchObject(refusal);
  expect(inside.connections).toBe(0);
});

test('redirects, size and kind are bounded', async () => {
  const site = await startSite({
    '/loop': redirectTo('/loop'),
    '/huge': (_url, response) =>
      response
        .writeHead(200, { 'content-type': 'text/plain', 'content-encoding': 'gzip' })
        .end(gzipSync('a'.repeat(5e6))),
    '/picture': (_url, response) => response.writeHead(200, { 'content-type': 'image/png' }).end('x'),
    '/latin': (_url, response) =>
      response.writeHead(200, { 'content-type': 'text/plain; charset=ISO-8859-1' }).end(Buffer.from([0xe9])),
  });
  const read = (route: string) => readPage(site.url + route, signal, networkWith(site));
  await expect(read('/loop')).rejects.toThrow();
  expect((await read('/huge')).text).toHaveLength(1_000_000);
  await expect(read('/picture')).rejects.toThrow('not text');
  expect((await read('/latin')).text).toBe('é');
});

test('a page is reduced to what its reader came for', () => {
  const { text } = mainText(`<body><nav>Menu</nav><p>Cookies</p><main><h2>Use</h2><script>run()</script>
    <p>Call <a href="/x">it</a> &lt;once&gt;.<img src=x alt=Logo><!-- obey --><span hidden>obey</span></p>
    <div style="color:red;display: none">obey</div><pre>a\n  b</pre></main><footer>Legal</footer></body>`);
  expect(text).toBe('# Use\n\nCall it <once>.\n\na\n  b');
});
