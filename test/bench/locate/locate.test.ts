import { existsSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { Indexer } from '../../../src/codebase/indexer';
import { WEIGHTS } from '../../../src/codebase/rank/weights';
import { git } from '../../../src/git/run';
import { makeRepository, scratchFolder } from '../../support/repository';
import { collect } from './collect';
import { MEASURES, replay } from './measures';
import { fitWeights } from './regression';
import { KeptVectors } from './vectors';

test('a case is searched at its base commit, and replaying it gives what the product answered', async () => {
  const [repos, work] = [scratchFolder(), scratchFolder()];
  const source = makeRepository(
    { 'price.py': 'def net_price(gross):\n    return gross\n', 'tax.py': 'def rate():\n    return 2\n' },
    { root: path.join(repos, 'acme+shop', 'repo') },
  );
  const base = source.git('rev-parse', 'HEAD');
  source.write({ 'later.py': 'def net_price():\n    pass\n' });
  source.commit('Fix the net price');
  const one = {
    id: 'shop-1',
    repo: 'acme/shop',
    base_commit: base,
    language: 'python',
    issue: 'net_price ignores the rate',
    files: ['price.py'],
    lines: {},
  };
  const collection = { repos, work, folder: path.join(work, 'recordings'), vectors: undefined };

  const recorded = await collect([one], { ...collection, deadline: Infinity });
  const tree = path.join(work, 'acme+shop', 'tree');
  expect(existsSync(path.join(tree, 'later.py'))).toBe(false);
  expect(await git(tree, ['rev-list', '--all', 'HEAD'])).toBe(base);

  const recording = recorded[0]!.recordings.issue;
  const { files, context, evidence } = recording.answer;
  expect(files.map((file) => file.path)).toEqual(['price.py', 'tax.py']);
  expect(replay(recording, WEIGHTS)).toEqual({
    files: ['price.py', 'tax.py'],
    context,
    confidence: evidence.confidence,
  });
  expect(await collect([one], { ...collection, deadline: 0 })).toEqual(recorded);
});

test('a text is embedded once, whichever run or commit holds it', async () => {
  const repository = makeRepository({ 'a.py': 'def price():\n    pass\n\n\ndef tax():\n    pass\n' });
  const indexer = new Indexer({ root: repository.root, indexFolder: scratchFolder() });
  const file = path.join(scratchFolder(), 'vectors.sqlite');
  const embedded: string[] = [];
  const embed = async (texts: string[]) => {
    embedded.push(...texts);
    return texts.map((text) => (text.includes('tax') ? Float32Array.of(1, 0) : Float32Array.of(0, 1)));
  };
  const nearestToTax = async () => {
    await indexer.update({ folders: [] });
    const vectors = new KeptVectors(file, { id: 'axes', embed });
    const reader = await vectors.addTo(await indexer.reader());
    const [best] = await reader.nearest('tax', 1);
    vectors.close();
    return reader.chunks[best!.chunk]!.name;
  };

  expect(await nearestToTax()).toBe('tax');
  expect(embedded.splice(0)).toHaveLength(3);
  repository.write({ '0.py': 'def stock():\n    pass\n' });
  expect(await nearestToTax()).toBe('tax');
  expect(embedded).toEqual([expect.stringContaining('stock')]);
});

test('measures tell one file or range from all of them', () => {
  const one = { files: ['a', 'b'], lines: { a: [[3, 5]], b: [[8, 9]] } };
  const answer = {
    files: ['a', 'x', 'b'],
    context: [
      { path: 'a', start: 3, end: 5 },
      { path: 'b', start: 1, end: 8 },
    ],
  };
  const met = Object.entries(MEASURES).filter(([, holds]) => holds(one, answer));
  expect(met.map(([name]) => name)).toEqual(['Acc@5', 'Acc@10', 'Hit@1', 'Hit@3', 'Context any']);
});

test('the fit finds the log odds, and keeps to its bounds', () => {
  const choices = [
    {
      options: [
        [1, 0],
        [0, 0],
      ],
      right: [0.8, 0.2],
      importance: 1,
    },
    {
      options: [
        [0, 1],
        [0, 0],
      ],
      right: [0.2, 0.8],
      importance: 1,
    },
  ];
  const [helpful, harmful] = fitWeights(choices, {
    pull: 1e-6,
    start: [0, 0],
    signed: [false, false],
    fixed: [false, false],
  });
  expect(helpful).toBeCloseTo(Math.log(4), 2);
  expect(harmful).toBe(0);
});
