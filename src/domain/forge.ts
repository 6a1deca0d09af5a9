import { z } from 'zod';

/** Forgejo shares Gitea's API. */
export const ForgeKind = z.enum(['github', 'gitlab', 'gitea', 'forgejo']);
export type ForgeKind = z.infer<typeof ForgeKind>;

const PULL_REQUESTS = { pullRequest: 'pull request', PullRequest: 'Pull Request', sign: '#' };
const WORDS = {
  github: { name: 'GitHub', ...PULL_REQUESTS },
  gitlab: { name: 'GitLab', pullRequest: 'merge request', PullRequest: 'Merge Request', sign: '!' },
  gitea: { name: 'Gitea', ...PULL_REQUESTS },
  forgejo: { name: 'Forgejo', ...PULL_REQUESTS },
};

/** A forge's own words. `sign` goes before a pull request's number. */
export const forgeTerms = (kind: ForgeKind = 'github') => WORDS[kind];

/** A server that the user has named. */
export const NamedForge = z.strictObject({
  kind: ForgeKind.exclude(['github']),
  url: z.url({ protocol: /^https?$/ }),
  /** Its form is one that tests and hooks never get. */
  tokenVariable: z
    .string()
    .regex(
      /^(GITLAB|GITEA|FORGEJO)_TOKEN\w*$/,
      'Start the name with GITLAB_TOKEN, GITEA_TOKEN or FORGEJO_TOKEN.',
    )
    .optional(),
});
export type NamedForge = z.infer<typeof NamedForge>;

/** On GitLab, `owner` is a path of groups. */
export const ForgeRepository = z.object({ host: z.string(), owner: z.string(), repo: z.string() });
export type ForgeRepository = z.infer<typeof ForgeRepository>;

export const fullName = ({ owner, repo }: Omit<ForgeRepository, 'host'>) => `${owner}/${repo}`;

/** Forges ignore letter case in names. */
export const sameRepository = (a: ForgeRepository, b: ForgeRepository) =>
  `${a.host}/${fullName(a)}`.toLowerCase() === `${b.host}/${fullName(b)}`.toLowerCase();
