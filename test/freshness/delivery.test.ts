import { expect, test } from 'vitest';
import { deliverUnattended } from '../../src/app/delivery/deliver';
import { makePullRequestFile, openPullRequestFile } from '../../src/app/delivery/pull-request-file';
import { addScript } from '../delivery/support';
import { runCli } from '../support/cli';
import { servePulls } from '../support/github/pulls';
import { useGitHub } from '../support/github/server';
import { commandLineFor } from '../support/project';
import { CART, openProvenShop, RATE, RIVAL_TEST, standing } from './support';

const PR = 'pull-request';
const SAYS_STALE = /\*\*Not verified\.\*\* The proof is stale/;

async function openHosted(options = {}) {
  const github = await useGitHub();
  let served;
  const shop = await openProvenShop({
    ...options,
    before: (repository) => (served = servePulls(github, repository)),
  });
  const { jobs } = shop.project.store;
  return {
    ...shop,
    ...served,
    /** A colleague's commit reaches the remote's main, and not the checkout. */
    moveRemote(files) {
      shop.commit(files);
      served.remote.git('fetch', shop.repository.root, '+main:main');
      shop.repository.git('reset', '--keep', 'HEAD~');
    },
    approveDraft: () => jobs.update(jobs.get(shop.id), { delivery: { whenVerified: { base: 'main' } } }),
  };
}

test(
  'what Apply commits on newer commits, or a hook changes, is stale unless that commit was tested',
  { tags: 'slow' },
  async () => {
    const shop = await openProvenShop();
    shop.commit(RIVAL_TEST);
    expect(await shop.preview()).toMatchObject({ doubt: 'moved', stale: true });
    expect(standing(await shop.deliver())).toBe('stale');

    shop.startOver();
    shop.commit({ 'README.md': 'Shop\n' });
    await shop.rerun({ delivery: { way: 'squash' } });
    expect(standing(await shop.deliver())).toBe('proven');
    shop.type('break another file');
    expect(standing(await shop.view())).toBe('proven');

    shop.startOver();
    addScript(shop.repository, '.git/hooks/pre-commit', `echo 'throw 1;' >> ${CART}; git add ${CART}`);
    expect(await shop.deliver()).toMatchObject({ proofIsStale: true, untestedPaths: [CART] });
  },
);

test(
  'a proof that passed thanks to uncommitted work is in doubt, and testing the commit shows why',
  { tags: 'slow' },
  async () => {
    const shop = await openProvenShop({
      files: { [RATE]: 'export const RATE = 2;\n' },
      uncommitted: { [RATE]: 'export const RATE = 1;\n' },
    });
    expect(standing(await shop.view())).toBe('proven');
    expect(await shop.preview()).toMatchObject({ doubt: 'uncommitted', stale: true });
    const { stderr } = await runCli(['deliver', shop.id, '--squash', '--prove'], commandLineFor(shop));
    expect(stderr).toContain('--allow-failing');
    expect([standing(await shop.view()), (await shop.preview()).doubt]).toEqual(['proven', 'failed']);
    expect(standing(await shop.deliver())).toBe('failed');
  },
);

test(
  'a pull request whose base has moved says stale, as the panel does, until it is rerun',
  { tags: 'slow' },
  async () => {
    const shop = await openHosted();
    const { body } = await shop.preview(PR);
    expect(body).toContain('**Proven.**');
    expect(body).toContain('does not cover commits pushed after');
    const exported = await makePullRequestFile(shop.project, (await shop.view()).job, {});
    shop.moveRemote(RIVAL_TEST);

    expect(standing(await shop.deliver(PR, { body }))).toBe('stale');
    await openPullRequestFile(shop.project, { ...exported, branch: 'fixwright/exported' }, {});
    expect(shop.pulls.map((pull) => pull.body)).toEqual([
      expect.stringMatching(SAYS_STALE),
      expect.stringMatching(SAYS_STALE),
    ]);

    expect(standing(await shop.rerun())).toBe('failed');
    await shop.deliver(PR);
    expect(shop.pulls[0].body).toContain('**Proof failed.**');
  },
);

test(
  'an unattended draft opens only once what would be merged has passed, and says so if a hook changes it',
  { tags: 'slow' },
  async () => {
    const shop = await openHosted({ uncommitted: { 'notes.txt': 'Mine\n' } });
    async function leaveUnattended() {
      shop.approveDraft();
      expect(await deliverUnattended(shop.project, shop.id)).toBeUndefined();
      await shop.settle(shop.id);
      return deliverUnattended(shop.project, shop.id);
    }
    shop.moveRemote(RIVAL_TEST);
    await expect(leaveUnattended()).rejects.toThrow('The tests fail');
    expect(shop.pulls).toEqual([]);

    shop.startOver();
    shop.moveRemote({ 'README.md': 'Shop\n' });
    await leaveUnattended();
    expect([shop.pulls[0].body, standing(await shop.view())]).toEqual([
      expect.stringContaining('**Proven.**'),
      'proven',
    ]);

    shop.startOver();
    shop.remote.git('branch', '-D', (await shop.view()).job.branch);
    shop.pulls.length = 0;
    addScript(shop.repository, '.git/hooks/pre-commit', `echo 'throw 1;' >> ${CART}; git add ${CART}`);
    await leaveUnattended();
    expect([shop.pulls[0].body, standing(await shop.view())]).toEqual([
      expect.stringMatching(SAYS_STALE),
      'stale',
    ]);
  },
);
