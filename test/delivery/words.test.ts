import fc from 'fast-check';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { expect, test } from 'vitest';
import { closingReference, descriptionPartsOf } from '../../src/app/delivery/description';
import { commitMessage } from '../../src/app/delivery/message';
import { fillPullRequestTemplate, templateAt } from '../../src/app/delivery/template';
import { asMarkdown, asPlainText } from '../../src/app/delivery/text';
import { makeRepository } from '../support/repository';
import { ORIGIN } from './support';

const PARTS = { problem: 'PROBLEM', change: 'CHANGE', risks: 'RISKS', proof: 'PROOF', closing: 'Fixes #7' };

test('whatever an issue or a model says stays text: no markup, mention or closing reference', () => {
  const pieces = [
    ...'`\\*_[]()<>!#-~&|:@1 \n\u200b',
    '<img src=x>',
    '](command:x)',
    'closes',
    'Fixed: ',
    '#1',
    'a/b#2',
    '@all',
    '```',
  ];
  const words = fc.array(fc.constantFrom(...pieces), { maxLength: 12 }).map((chosen) => chosen.join(''));
  const nodesOf = (node) => [node, ...(node.children ?? []).flatMap(nodesOf)];
  const property = fc.property(words, (text) => {
    for (const { type, value = '' } of nodesOf(fromMarkdown(asMarkdown(text)))) {
      expect(['root', 'paragraph', 'text', 'inlineCode']).toContain(type);
      if (type === 'text') expect(value).not.toMatch(/(?<![a-z\d])@\w/i);
    }
    for (const safe of [asMarkdown(text), asPlainText(text)])
      expect(safe).not.toMatch(/(closes|fixed):?\s*(a\/b)?#\d/i);
  });
  fc.assert(property, { numRuns: 1500 });
  expect(asMarkdown('Call `a<b>()` in a_b [skip ci]')).toBe('Call `a<b>()` in a\\_b (skip ci)');
});

test.each([
  [['Add a cart', 'Round totals'], 'Count quantities'],
  [['add a cart', 'round totals'], 'count quantities'],
  [['Add a cart.', 'Round totals.'], 'Count quantities.'],
  [['feat: add a cart', 'chore: round totals'], 'fix: count quantities'],
  [['feat(cart): Add a cart', 'docs(readme): Explain'], 'fix(cart): Count quantities'],
  [['shop/cart: add a cart', 'doc: explain'], 'shop/cart: count quantities'],
  [['[SHOP-1] Add a cart', '[SHOP-2] Explain'], 'Count quantities'],
])('after %j a commit is titled %j', async ([first, second], expected) => {
  const repository = makeRepository({ 'cart.js': '' }, { commit: false });
  repository.commit(first);
  repository.commit(second);
  const change = {
    title: 'Count quantities.',
    paragraphs: ['word '.repeat(20)],
    type: 'bug',
    paths: ['cart.js'],
  };
  expect(await commitMessage(repository.root, change)).toEqual({
    title: expected,
    body: `${'word '.repeat(14).trim()}\n${'word '.repeat(6).trim()}`,
  });
});

test('a template keeps its own words and boxes, however it was saved', async () => {
  const template = [
    '<!--\n# Not a heading\n-->',
    '## Description\n<!-- What and why -->\n\nFixes # (issue)',
    '## Type of change\n\n- [ ] Bug fix',
    '**How has this been tested?**',
    '## Checklist for tests\n\n- [ ] Added',
  ];
  const saved = `\ufeff${template.join('\n\n').replaceAll('\n', '\r\n')}`;
  const { root } = makeRepository({ 'docs/Pull_Request_Template.md': saved });
  expect(
    fillPullRequestTemplate(await templateAt(root, 'HEAD'), PARTS)
      .trim()
      .split('\n\n'),
  ).toEqual([
    ...[
      '<!--\n# Not a heading\n-->',
      '## Description\n<!-- What and why -->',
      'Fixes #7',
      'PROBLEM',
      'CHANGE',
    ],
    ...['## Type of change', '- [ ] Bug fix', '**How has this been tested?**', 'PROOF'],
    ...['## Checklist for tests', '- [ ] Added', '## Risks', 'RISKS'],
  ]);
  expect(fillPullRequestTemplate('', PARTS)).toBe(
    '## Problem\n\nPROBLEM\n\n## Change\n\nCHANGE\n\n## Risks\n\nRISKS\n\n## Proof\n\nPROOF\n\nFixes #7\n',
  );
});

test('the closing reference names the issue’s repository where that is another', () => {
  const from = (owner: string, host = 'github.com') =>
    closingReference(ORIGIN, { host, owner, repo: 'Shop' });
  expect([from('acme'), from('me'), from('acme', 'acme.ghe.com')]).toEqual([
    'Fixes #7',
    'Fixes acme/shop#7',
    `Fixes ${ORIGIN.url}`,
  ]);
});

test('a description holds no test output, and no secret that a test’s name or the proof quotes', () => {
  const token = `ghp_${'a1B2'.repeat(9)}`;
  const proof = {
    result: 'failed',
    reason: `Refused ${token}`,
    caveats: [],
    tests: [{ name: `logs in with ${token}`, before: 'passed', after: 'failed', part: 'broken' }],
    runs: [{ on: 'change', command: 'npm test', output: `PRINTED ${token}` }],
  };
  const text = descriptionPartsOf(
    { issue: { title: 'Login' }, work: { notes: [] } },
    { proof, isStale: false },
    '',
  ).proof;
  expect(text).toMatch(/Refused ..REDACTED[^]*logs in with ..REDACTED[^]*npm test/);
  expect(text).not.toMatch(/PRINTED|a1B2/);
});
