import { addGitHubRemote } from './remote';
import { paged, refuse, type StandInGitHub } from './server';

const REPOSITORY = '/repos/{owner}/{repo}';
export const CREATE_PULL = `POST ${REPOSITORY}/pulls`;

/** Makes `repository` a clone of acme/shop, whose pull requests the stand-in keeps. Their branches are real. */
export function servePulls(
  github: StandInGitHub,
  repository,
  { remote = addGitHubRemote(repository), permissions = { pull: true, push: true } } = {},
) {
  const pulls = [];
  const feedback = {
    reviews: [],
    onLines: [],
    comments: [],
    checks: [],
    annotations: [],
    statuses: [],
    resolved: [],
  };
  const about = (owner: string) => ({ name: 'shop', owner: { login: owner }, default_branch: 'main' });
  const tipOf = (head: string) => {
    const [owner, branch] = head.split(':');
    return remote.gitIn(`${owner}/shop`)('for-each-ref', '--format=%(objectname)', `refs/heads/${branch}`);
  };
  const shown = ({ head, base, ...pull }) => ({ ...pull, head: { sha: tipOf(head) }, base: { ref: base } });
  const numbered = (number: string) => pulls.find((pull) => pull.number === Number(number));
  const invalid = (error: object) => refuse(422, 'Validation Failed', { errors: [error] });

  github.route(`GET ${REPOSITORY}`, () => ({ ...about('acme'), permissions }));

  // A new fork is there only at the second look.
  let looks = 0;
  github.route(`POST ${REPOSITORY}/forks`, () => about('me'));
  github.route(`GET ${REPOSITORY}/branches/{branch}`, ({ params }) => {
    if (++looks === 2) remote.fork('me/shop');
    return looks >= 2 ? { name: params.branch } : undefined;
  });

  github.route(CREATE_PULL, ({ body }) => {
    if (!tipOf(body.head)) return invalid({ field: 'head', code: 'invalid' });
    if (pulls.some(({ head, state }) => head === body.head && state === 'open'))
      return invalid({ code: 'custom', message: `A pull request already exists for ${body.head}.` });
    const number = 101 + pulls.length;
    pulls.push({ ...body, number, state: 'open', html_url: `${github.url}/acme/shop/pull/${number}` });
    return shown(pulls.at(-1));
  });
  github.route(`GET ${REPOSITORY}/pulls`, (request) => {
    const { head, state = 'open' } = request.params;
    const found = pulls.filter((pull) => pull.head === head && [pull.state, 'all'].includes(state));
    return paged(request, found.map(shown).reverse());
  });
  github.route(`GET ${REPOSITORY}/pulls/{pull_number}`, ({ params }) => shown(numbered(params.pull_number)));
  github.route(`PATCH ${REPOSITORY}/pulls/{pull_number}`, ({ params, body }) =>
    shown(Object.assign(numbered(params.pull_number), body)),
  );

  const list = (path: string, name: keyof typeof feedback, wrap?) =>
    github.route(`GET ${REPOSITORY}/${path}`, (request) => paged(request, feedback[name], wrap));
  list('pulls/{pull_number}/reviews', 'reviews');
  list('pulls/{pull_number}/comments', 'onLines');
  list('commits/{ref}/check-runs', 'checks', (check_runs) => ({ check_runs }));
  list('commits/{ref}/status', 'statuses', (statuses) => ({ statuses }));
  list('check-runs/{check_run_id}/annotations', 'annotations');
  github.serve('POST /graphql', () => {
    const nodes = feedback.onLines.map(({ id }) => ({
      isResolved: feedback.resolved.includes(id),
      comments: { nodes: [{ fullDatabaseId: String(id) }] },
    }));
    const reviewThreads = { pageInfo: { hasNextPage: false, endCursor: null }, nodes };
    return { data: { repository: { pullRequest: { reviewThreads } } } };
  });
  const ofIssues = github.route(`GET ${REPOSITORY}/issues/{issue_number}/comments`, (request) =>
    numbered(request.params.issue_number) ? paged(request, feedback.comments) : ofIssues?.(request),
  );
  return { remote, pulls, feedback };
}
