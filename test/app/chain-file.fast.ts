import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { readChain } from '../../src/app/chains/file';

test.each(['['.repeat(100_000), '{"steps":'.repeat(50_000), `${'['.repeat(101)}${']'.repeat(101)}`])(
  'a chain file that nests too deeply is refused with the limit (%#)',
  async (text) => {
    await expect(
      readChain({ name: 'a.json', bytes: Readable.from([Buffer.from(text)]) }, 'a'),
    ).rejects.toThrow('a.json nests more than 100 levels deep, on line 1. Check its brackets.');
  },
);
