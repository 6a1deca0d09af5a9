import { serveIssues } from '../github/issues';
import { servePulls } from '../github/pulls';
import { addGitHubRemote } from '../github/remote';
import { useGitHub } from '../github/server';
import { closedBy, stubEnvironment, type ForgeUnderTest } from './contract';

/** The stand-in as an Enterprise server, so that it can hold uploads too. */
export async function hostOnGitHub(repository, { canPush = true } = {}): Promise<ForgeUnderTest> {
  const github = await useGitHub();
  stubEnvironment({ GITHUB_API_URL: `${github.url}/api/v3` });
  const issues = serveIssues(github, [], 'acme/shop', github.url);
  const { remote, pulls, feedback } = servePulls(github, repository, {
    remote: addGitHubRemote(repository, 'acme/shop', 'origin', github.url),
    permissions: { pull: true, push: canPush },
  });
  const issueOf = (wanted: number) => issues.find(({ number }) => number === wanted);
  const pullOf = (wanted: number) => pulls.find(({ number }) => number === wanted);
  const close = async (number: number) =>
    Object.assign(issueOf(number), { state: 'closed', updatedAt: new Date().toISOString() });
  let id = 0;
  const from = (login: string) => ({
    id: ++id,
    user: { login, type: 'User' },
    author_association: login === 'ana' ? 'MEMBER' : 'NONE',
  });
  return {
    tokenVariable: 'GITHUB_TOKEN',
    templatePath: '.github/pull_request_template.md',
    async addIssue({ title, body = '', isBug, isMine, comment, image }) {
      const number = issues.length + 1;
      github.serve(`GET /user-attachments/assets/${number}`, ({ token }) => token && image);
      issues.push({
        number,
        title,
        body: image ? `${body}\n\n![](${github.url}/user-attachments/assets/${number})` : body,
        labels: isBug ? ['bug'] : [],
        assignees: isMine ? ['me'] : [],
        comments: comment ? [{ author: 'ana', body: comment }] : [],
      });
      return { number, url: `${github.url}/acme/shop/issues/${number}` };
    },
    closeIssue: close,
    deleteIssue: async (number) => issues.splice(issues.indexOf(issueOf(number)), 1),
    isClosed: async (number) => issueOf(number).state === 'closed',
    async pull(number) {
      const [owner, branch] = pullOf(number).head.split(':');
      return {
        ...pullOf(number),
        owner,
        cart: remote.gitIn(`${owner}/shop`)('show', `${branch}:src/cart.js`),
      };
    },
    async comment(_number, { by, text: body, line, isResolved }) {
      if (!line) return feedback.comments.push({ ...from(by), body });
      feedback.onLines.push({ ...from(by), body, path: 'src/cart.js', line });
      if (isResolved) feedback.resolved.push(id);
    },
    approve: async () => feedback.reviews.push({ ...from('ana'), state: 'APPROVED', body: 'Good.' }),
    async check(_number, name, passes, output) {
      feedback.checks.push({
        id: ++id,
        name,
        conclusion: passes ? 'success' : 'failure',
        app: { slug: 'github-actions' },
      });
      const log = `2026-01-01T00:00:00.0000000Z ${output}\n##[error]Process completed with exit code 1.\nNOISE`;
      github.serve(`GET /repos/acme/shop/actions/jobs/${id}/logs`, () => log);
    },
    async merge(number) {
      remote.git('branch', '-f', pullOf(number).base, pullOf(number).head.split(':')[1]);
      Object.assign(pullOf(number), { state: 'closed', merged_at: new Date().toISOString() });
      await Promise.all(closedBy(pullOf(number).body).map(close));
    },
  };
}
