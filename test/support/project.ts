import { onTestFinished } from 'vitest';
import { actOnJob } from '../../src/app/jobs/act';
import { createIssue } from '../../src/app/tracker/issues';
import { openProject } from '../../src/app/project';
import { startJob } from '../../src/app/jobs/start';
import { viewJob } from '../../src/app/jobs/view';
import { draftFromText } from '../../src/domain/issues/issue';
import { Settings } from '../../src/domain/settings';
import { environmentAccess } from '../../src/forge/access';
import { Models } from '../../src/models/models';
import { startModelServer } from './model-server';
import { makeRepository, scratchFolder, writeFiles } from './repository';
import { edit, nameOf, promptOf, script, type PromptName } from './script';

export const SHOP = {
  'src/cart.js': [
    'export function cartTotal(items) {',
    '  let total = 0;',
    '  for (const item of items) total += item.price;',
    '  return total;',
    '}',
    '',
    'export function itemCount(items) {',
    '  return items.length;',
    '}',
    '',
  ].join('\n'),
  'src/receipt.js':
    "import { cartTotal } from './cart.js';\n\nexport function receipt(items) {\n  return `To pay: ${cartTotal(items)}`;\n}\n",
  'src/build.js': "export function buildTarget(config) {\n  return config.target ?? 'es5';\n}\n",
  'src/link.js': "export function linkTarget(link) {\n  return link.target ?? '_top';\n}\n",
};
export const CART_ISSUE =
  'The total ignores quantities\n\n`cartTotal([{ price: 2, quantity: 3 }])` should be 6.';
export const CART_FIX = edit(
  'src/cart.js',
  '  for (const item of items) total += item.price;',
  '  for (const item of items) total += item.price * item.quantity;',
);

/** A real repository, store, index and engine, with a stand-in at the far end of the model's wire. */
export async function openTestProject({
  files = SHOP,
  located = ['src/cart.js'],
  answers = {},
  settings = {},
  models = undefined,
} = {}) {
  const repository = makeRepository(files);
  const server = await startModelServer({ models, reply: script(located, { code: CART_FIX, ...answers }) });
  const home = scratchFolder('home-');
  const parsed = Settings.parse({
    model: 'ollama:stand-in',
    embedder: 'none',
    // It takes a test run for each mutant, so only the tests that are about it turn it on.
    strength: false,
    servers: [{ name: 'ollama', kind: 'ollama', url: server.url }],
    ...settings,
  });
  const closers = [() => server.close()];
  onTestFinished(async () => {
    for (const close of closers.reverse()) await close();
  });

  /** Opens the repository as one more window would. */
  async function open(more = {}, folder = repository.root, key = undefined) {
    const host = { home, settings: () => ({ ...parsed, ...more }), secret: async () => key, log() {} };
    const hostModels = new Models(host);
    const project = await openProject(folder, { ...host, models: hostModels, forge: environmentAccess() });
    closers.push(() => project.close().then(() => hostModels.close()));
    const settle = async (id: string) => (await project.engine.run(id), viewJob(project, id));
    const queue = (text = CART_ISSUE, request = {}, draft = {}) =>
      startJob(project, {
        issueId: createIssue(project, { ...draftFromText(text), ...draft }).id,
        ...request,
      });
    const start = async (text = CART_ISSUE, request = {}) => settle((await queue(text, request)).id);
    const act = async ({ job }, action) => (await actOnJob(project, job.id, action), settle(job.id));
    const approved = async (text = CART_ISSUE, request = {}) =>
      act(await start(text, request), { type: 'approve' });
    return { project, settle, queue, start, act, approved };
  }

  const requestsFor = (name: PromptName) => server.requests.filter((request) => nameOf(request) === name);
  return {
    ...(await open()),
    open,
    home,
    repository,
    server,
    requestsFor,
    prompts: (name: PromptName) => requestsFor(name).map(promptOf),
  };
}

/** Everything of the user's that a job must leave alone. */
export const checkoutState = (repository) => ({
  status: repository.git('--no-optional-locks', 'status', '--porcelain'),
  index: repository.git('ls-files', '--stage'),
  unstaged: repository.git('--no-optional-locks', 'diff'),
  stashes: repository.git('stash', 'list'),
  head: repository.git('rev-parse', 'HEAD', '--symbolic-full-name', 'HEAD'),
});

/** Gives the command line the test project's home, model and settings. */
export function commandLineFor({ home, server, repository }, settings = {}) {
  const servers = [{ name: 'ollama', kind: 'ollama', url: server.url }];
  const config = { model: 'ollama:stand-in', embedder: 'none', strength: false, servers, ...settings };
  writeFiles(home, { 'config.json': JSON.stringify(config) });
  return { cwd: repository.root, env: { FIXWRIGHT_HOME: home } };
}
