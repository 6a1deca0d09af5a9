import { existsSync, rmSync } from 'node:fs';
import path from 'node:path';
import { previewDelivery } from '../../src/app/delivery/deliver';
import { viewJob } from '../../src/app/jobs/view';
import { CART_FIX, openTestProject, SHOP } from '../support/project';
import { edit, task } from '../support/script';
import { check, HEADER, quantityTest, TESTED_SHOP } from '../support/tested-shop';

export const CART = 'src/cart.js';
export const RATE = 'src/rate.js';
export const LINK = 'src/link.js';
export const NEW_TEST = 'test/quantity.test.js';

/** `RATE` is no file of the job's, but the tests depend on it. */
const FILES = {
  ...TESTED_SHOP,
  [RATE]: 'export const RATE = 1;\n',
  [CART]: `import { RATE } from './rate.js';\n\n${SHOP[CART].replace('return total;', 'return total * RATE;')}
export function isEmpty(items) {
  return items.length === 0;
}
`,
  'test/cart.test.js': `${TESTED_SHOP['test/cart.test.js'].replace('{ cartTotal }', '{ cartTotal, isEmpty }')}
test('knows an empty cart', () => assert.ok(isEmpty([])));
`,
};

/** It passes on the base, and the fix breaks it. */
export const RIVAL_TEST = { 'test/single.test.js': HEADER + check('needs no quantity', '[{ price: 2 }]', 2) };

/** What the user may type: a file, the text to replace, and its replacement. */
export const EDITS = {
  'break beside a hunk': [CART, 'length === 0', 'length === 1'],
  'break inside a hunk': [CART, '* item.quantity', '* item.quantity * 2'],
  'reword a hunk': [CART, '* item.quantity', '* (item.quantity ?? 1)'],
  'break the old line': [CART, '+= item.price;', '+= item.cost;'],
  'break another file': [RATE, '= 1', '= 2'],
  'break the new test': [NEW_TEST, ', 6)', ', 7)'],
  'add a comment': [CART, 'import {', '// Mine.\nimport {'],
} as const;

export const hunksOf = (changes) => changes.flatMap(({ hunks }) => hunks);

/** The text with a hunk put in, by plain search; undefined if it does not fit. */
export function withHunk(text: string | undefined, { action, before, after }, { offset, removed, added }) {
  if (action === 'create') return text === undefined || text === after ? after : undefined;
  if (text?.includes(added.join(''))) return text;
  const below = removed.length > 0 ? '' : before.split(/(?<=\n)/)[offset];
  const old = removed.join('') + below;
  return text?.includes(old) ? text.replace(old, () => added.join('') + below) : undefined;
}

/** A job that is Proven, with two hunks in `CART` and a new test. Each further round adds a line to `LINK`. */
export async function openProvenShop({
  files = {},
  uncommitted = {},
  before = () => {},
  settings = {},
} = {}) {
  let round = 1;
  const signature = 'export function linkTarget(link) {';
  const opened = await openTestProject({
    files: { ...FILES, ...files },
    settings,
    answers: {
      plan: { tasks: [task('Multiply', { [CART]: ['cartTotal'] })] },
      test: quantityTest(),
      code: [
        CART_FIX + edit(CART, '  return items.length;', '  return items.length + 0;'),
        () => edit(LINK, signature, `// Round ${++round}.\n${signature}`),
      ],
    },
  });
  const { project, repository } = opened;
  before(repository);
  const firstCommit = repository.git('rev-parse', 'HEAD');
  repository.write(uncommitted);
  const { job } = await opened.act(await opened.approved(), { type: 'allowCommands', allow: 'always' });
  const first = project.store.jobs.get(job.id);

  const view = () => viewJob(project, job.id);
  const act = (action) => opened.act({ job }, action);
  const read = (name: string) =>
    existsSync(path.join(repository.root, name)) ? repository.read(name) : undefined;
  const isUndecided = ({ id }) => !project.store.jobs.get(job.id).decisions[id];
  return {
    ...opened,
    id: job.id,
    view,
    act,
    read,
    /** Writes the chosen hunks that fit and records them, as the editor does. */
    async accept(isChosen = () => true) {
      const { changes } = await view();
      const decisions = {};
      for (const hunk of hunksOf(changes).filter(isUndecided).filter(isChosen)) {
        const change = changes.find((one) => one.path === hunk.path);
        const text = withHunk(read(hunk.path), change, hunk);
        if (text === undefined) continue;
        repository.write({ [hunk.path]: text });
        decisions[hunk.id] = 'accepted';
      }
      return act({ type: 'decide', decisions });
    },
    async reject(isChosen) {
      const chosen = hunksOf((await view()).changes)
        .filter(isUndecided)
        .filter(isChosen);
      return act({ type: 'decide', decisions: Object.fromEntries(chosen.map(({ id }) => [id, 'rejected'])) });
    },
    type(name: keyof typeof EDITS) {
      const [file, old, typed] = EDITS[name];
      const text = read(file);
      if (text !== undefined) repository.write({ [file]: text.replace(old, typed) });
    },
    remove: (name: string) => rmSync(path.join(repository.root, name), { force: true }),
    commit(more: Record<string, string>) {
      repository.write(more);
      repository.git('add', ...Object.keys(more));
      repository.git('commit', '--allow-empty', '-m', 'Move on');
    },
    rerun: (more = {}) => act({ type: 'reprove', ...more }),
    requestChanges: () => act({ type: 'requestChanges', instruction: 'Explain the link.', paths: [LINK] }),
    preview: (way = 'squash') => previewDelivery(project, job.id, { way }),
    deliver: (way = 'squash', request = {}) => act({ type: 'deliver', request: { way, ...request } }),
    /** Puts the repository and the job back as they were when it was first Proven, which costs less than a new job. */
    startOver() {
      repository.git('checkout', '--force', '-B', 'main', firstCommit);
      repository.git('clean', '--force', '-d');
      repository.git('stash', 'clear');
      repository.write(uncommitted);
      project.store.jobs.update(project.store.jobs.get(job.id), { ...first, delivery: undefined });
    },
  };
}

/** What every screen makes of a view. */
export const standing = ({ job, proofIsStale }) => (proofIsStale ? 'stale' : job.work.proof?.result);
