import { fullName, sameRepository } from '../../domain/forge';
import type { ForgePulls, PullText } from '../client';
import { unless } from '../errors';
import { PullJson } from '../repository-shape';
import type { GiteaApi } from './api';

const DRAFT = /^\s*(WIP:|\[WIP\])\s*/i;

const Pull = PullJson.transform((pull) => ({
  ...pull,
  draft: pull.draft || DRAFT.test(pull.title),
  title: pull.title.replace(DRAFT, ''),
}));

const asSent = ({ title, body, draft }: PullText) => ({
  title: draft ? `WIP: ${title.replace(DRAFT, '')}` : title,
  body,
});

export function giteaPulls(api: GiteaApi): ForgePulls {
  const { repos } = api.gitea;
  return {
    longestDescription: 65_535,
    find({ home, source, branch, base }) {
      const head = sameRepository(source, home) ? branch : `${fullName(source)}:${branch}`;
      // The library puts them in the path as they are.
      const reply = repos.repoGetPullRequestByBaseHead(
        home.owner,
        home.repo,
        encodeURIComponent(base),
        encodeURIComponent(head),
      );
      return api.one(reply, Pull).catch(unless([404], undefined));
    },
    get: ({ repository: { owner, repo }, number }) =>
      api.one(repos.repoGetPullRequest(owner, repo, number), Pull),
    create({ home, source, branch, base }, text) {
      const head = sameRepository(source, home) ? branch : `${source.owner}:${branch}`;
      return api.one(
        repos.repoCreatePullRequest(home.owner, home.repo, { ...asSent(text), base, head }),
        Pull,
      );
    },
    reword: ({ repository: { owner, repo }, number }, text) =>
      api.one(repos.repoEditPullRequest(owner, repo, number, { ...asSent(text), base: text.base }), Pull),
  };
}
