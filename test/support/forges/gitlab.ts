import { addGitHubRemote } from '../github/remote';
import { closedBy, stubEnvironment, type ForgeUnderTest } from './contract';
import { Refusal, startGitLab, TOKEN } from './gitlab-server';

export const PROJECT = 'acme/platform/shop';
const SECRET = 'a'.repeat(32);
const [me, ana, stranger] = ['me', 'ana', 'stranger'].map((username, at) => ({ id: at + 1, username }));

/** A project in a nested group. Its branches are real. */
export async function hostOnGitLab(repository, { canPush = true } = {}) {
  const gitlab = await startGitLab();
  const { url, route } = gitlab;
  stubEnvironment({ GITLAB_HOST: url, GITLAB_TOKEN: TOKEN });
  const remote = addGitHubRemote(repository, PROJECT, 'origin', url);
  const project = (id: number, full_path: string, more = {}) => ({
    ...{
      id,
      path: 'shop',
      path_with_namespace: `${full_path}/shop`,
      namespace: { full_path },
      default_branch: 'main',
    },
    ...more,
  });
  // A role through a shared group shows only among the members.
  const projects = [
    project(1, 'acme/platform', { permissions: { project_access: null, group_access: null } }),
  ];
  const projectAt = (name) =>
    projects.find((one) => [String(one.id), one.path_with_namespace].includes(String(name)));
  const [issues, requests, statuses, discussions, approvals] = [[], [], [], [], []];
  const [notes, logs] = [new Map(), new Map()];
  const numbered = (list, number) => list.find(({ iid }) => iid === Number(number));
  const gitOf = (request) => remote.gitIn(projectAt(request.source_project_id).path_with_namespace);
  const shown = (request) => {
    const sha = gitOf(request)('rev-parse', request.source_branch);
    return {
      ...request,
      sha,
      draft: request.title.startsWith('Draft:'),
      head_pipeline: { id: 9, project_id: 1, sha },
    };
  };
  /** GitLab runs a quick action, and takes it out of the text. */
  function write(request, { title, description, target_branch = request.target_branch }) {
    request.target_branch = target_branch;
    if (/^\/merge\b/m.test(description)) request.state = 'merged';
    return shown(
      Object.assign(request, { title, description: description.replace(/^\/merge\b.*/gm, '').trim() }),
    );
  }
  const here = (where: string, handler) =>
    route(where.replace(' ', ' /projects/:id'), (request) => projectAt(request.id) && handler(request));

  route('GET /user', () => me);
  here('GET ', ({ id }) => {
    const found = { ...projectAt(id) };
    if (found.import_status) projectAt(id).import_status = 'finished';
    return found;
  });
  here(
    'GET /members/all/:user',
    ({ user }) =>
      [ana, ...(canPush ? [me] : [])]
        .filter(({ id }) => id === Number(user))
        .map((one) => ({ ...one, access_level: 30 }))[0],
  );
  here('GET /forks', () => projects.slice(1));
  here('POST /fork', () => {
    if (projects[1]) return new Refusal(409, { message: { path: ['has already been taken'] } });
    remote.fork('me/shop');
    return (projects[1] = project(2, 'me', { import_status: 'started' }));
  });
  here('GET /issues', ({ state, labels, search = '', updated_after = '', 'assignee_username[]': assignee }) =>
    issues
      .filter(
        (issue) =>
          [issue.state, undefined].includes(state) &&
          (!labels || issue.labels.includes(labels)) &&
          (!assignee || issue.assignees.some(({ username }) => username === assignee)) &&
          `${issue.title} ${issue.description}`.toLowerCase().includes(search.toLowerCase()) &&
          issue.updated_at >= updated_after,
      )
      .sort((a, b) => (updated_after ? a.updated_at.localeCompare(b.updated_at) : b.iid - a.iid)),
  );
  here('GET /issues/:iid', ({ iid }) => numbered(issues, iid));
  here('GET /issues/:iid/notes', ({ iid }) => notes.get(Number(iid)));
  here('GET /merge_requests', ({ source_branch }) =>
    requests.filter((one) => [one.source_branch, undefined].includes(source_branch)).map(shown),
  );
  here('POST /merge_requests', ({ id, body }) => {
    const { source_branch, target_branch, target_project_id } = body;
    if (requests.some((one) => one.source_branch === source_branch))
      return new Refusal(409, {
        message: ['Another open merge request already exists for this source branch: !1'],
      });
    const iid = requests.length + 1;
    const place = {
      source_project_id: projectAt(id).id,
      project_id: target_project_id,
      web_url: `${url}/${PROJECT}/-/merge_requests/${iid}`,
    };
    requests.push({
      id: 100 + iid,
      iid,
      state: 'opened',
      author: me,
      source_branch,
      target_branch,
      ...place,
    });
    return write(requests.at(-1), body);
  });
  here('GET /merge_requests/:iid', ({ iid }) => shown(numbered(requests, iid)));
  here('PUT /merge_requests/:iid', ({ iid, body }) => write(numbered(requests, iid), body));
  here('GET /merge_requests/:iid/discussions', () => discussions);
  here('GET /merge_requests/:iid/reviewers', () => []);
  here('GET /merge_requests/:iid/approvals', () => ({ approved_by: approvals }));
  here('GET /repository/commits/:sha/statuses', ({ sha }) => statuses.filter((one) => one.sha === sha));
  here('GET /jobs/:job/trace', ({ job }) => logs.get(Number(job)));

  let id = 0;
  const note = (author, body: string, more = {}) => ({ id: ++id, author, body, system: false, ...more });
  const close = async (iid: number) =>
    Object.assign(numbered(issues, iid), { state: 'closed', updated_at: new Date().toISOString() });
  const forge: ForgeUnderTest = {
    tokenVariable: 'GITLAB_TOKEN',
    templatePath: '.gitlab/merge_request_templates/Default.md',
    async addIssue({ title, body = null, isBug, isMine, comment, image }) {
      const iid = issues.length + 1;
      const time = new Date(Date.UTC(2026, 0, 1, 0, iid)).toISOString().replace('.000', '');
      if (image) here(`GET /uploads/${SECRET}/screen.png`, () => image);
      const hidden = [note(ana, 'NOISE', { system: true }), note(ana, 'NOISE', { internal: true })];
      notes.set(iid, comment ? [...hidden, note(ana, comment)] : []);
      issues.push({
        ...{ id: 100 + iid, iid, title, author: ana, state: 'opened', created_at: time, updated_at: time },
        description: image ? `${body}\n\n![screen](/uploads/${SECRET}/screen.png){width=20 height=20}` : body,
        web_url: `${url}/${PROJECT}/-/issues/${iid}`,
        labels: isBug ? ['bug'] : [],
        assignees: isMine ? [me] : [],
        user_notes_count: comment ? 1 : 0,
      });
      return { number: iid, url: issues.at(-1).web_url };
    },
    closeIssue: close,
    deleteIssue: async (iid) => issues.splice(issues.indexOf(numbered(issues, iid)), 1),
    isClosed: async (iid) => numbered(issues, iid).state === 'closed',
    async pull(iid) {
      const request = shown(numbered(requests, iid));
      const cart = gitOf(request)('show', `${request.sha}:src/cart.js`);
      return {
        ...request,
        body: request.description,
        base: request.target_branch,
        owner: projectAt(request.source_project_id).namespace.full_path,
        cart,
      };
    },
    async comment(_iid, { by, text, line, isResolved = false }) {
      const place = line && { resolved: isResolved, position: { new_path: 'src/cart.js', new_line: line } };
      discussions.push({ id: String(id), notes: [note({ ana, stranger }[by], text, place)] });
    },
    approve: async () => approvals.push({ user: ana }),
    async check(iid, name, passes, output) {
      const { sha } = shown(numbered(requests, iid));
      statuses.push({
        id: ++id,
        sha,
        name,
        status: passes ? 'success' : 'failed',
        allow_failure: false,
        target_url: null,
      });
      logs.set(id, `section_start:1:step_script\r\u001b[0K\u001b[31m${output}\u001b[0m\n`);
    },
    async merge(iid) {
      remote.git(
        'branch',
        '-f',
        numbered(requests, iid).target_branch,
        numbered(requests, iid).source_branch,
      );
      numbered(requests, iid).state = 'merged';
      await Promise.all(closedBy(numbered(requests, iid).description).map(close));
    },
  };
  return { ...forge, gitlab };
}
