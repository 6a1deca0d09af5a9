import which from 'which';
import { z } from 'zod';
import { detectChecks } from '../../checks/detect';
import { listed } from '../../domain/text';
import { snapshotTree } from '../../git/commits';
import { resolveCommit } from '../../git/repository';
import { git } from '../../git/run';
import type { Project } from '../project';
import { finding, type Finding } from './finding';

const LISTED_SUITES = 3;
const Access = z.object({ permissions: z.object({ push: z.boolean() }).optional() });

const checkRepository = ({ repository: { root, name } }: Project) =>
  finding('repository', async () => {
    if (!(await resolveCommit(root, 'HEAD')))
      return { status: 'problem', message: `${name} has no commit yet. Make a first one.` };
    if (await git(root, ['var', 'GIT_COMMITTER_IDENT'], { accept: [128] }))
      return { status: 'ok', message: root };
    return {
      status: 'warning',
      message:
        'git does not know who you are, so it cannot commit. Set user.name and user.email with "git config".',
    };
  });

const checkIndex = ({ codebase, host }: Project) =>
  finding('index', async () => {
    const { files, skipped } = await codebase.update();
    const facts = `Files indexed: ${files.toLocaleString('en')}. Skipped: ${skipped.length.toLocaleString('en')}.`;
    const { embedder } = host.settings();
    const isMissing = embedder === 'embedded' && !(await host.models.embedderSpec(embedder));
    const advice =
      files === 0
        ? 'Check .gitignore and the "index.folders" setting.'
        : isMissing
          ? `Search by meaning is off until its model is downloaded: click the index in the status bar, or run "fixwright index --embedder embedded".`
          : codebase.status.notice;
    return advice ? { status: 'warning', message: `${facts} ${advice}` } : { status: 'ok', message: facts };
  });

const checkTests = ({ repository: { root }, host }: Project) =>
  finding('tests', async () => {
    const head = await resolveCommit(root, 'HEAD');
    const base = head && host.settings().base === 'working-tree' ? await snapshotTree(root) : head;
    const checks = base ? await detectChecks(root, base) : undefined;
    const suites = checks?.suites.filter(({ kind }) => kind === 'test') ?? [];
    const warning = (message: string) => ({ status: 'warning' as const, message });
    if (suites.length === 0)
      return warning(
        'No test command was found, so no fix can be proven. Name one as "test" in .fixwright.json.',
      );

    const commands = suites.map(({ command, folder }) => (folder ? `${command} (in ${folder})` : command));
    const facts = listed(commands, LISTED_SUITES);
    const [sandbox] = checks?.sandbox ?? [];
    if (sandbox && !(await which(sandbox, { nothrow: true })))
      return warning(
        `${facts}: the sandbox "${sandbox}" is not on PATH. Install it, or correct .fixwright.json.`,
      );
    if (suites.every(({ runner }) => runner === 'other'))
      return warning(
        `${facts}: only its exit code can be read, not each test. Name the runner itself as "test" in .fixwright.json.`,
      );
    return { status: 'ok', message: facts };
  });

/** GitHub is asked only if the user has already given a token for it. */
const checkForge = ({ forge, host }: Project) =>
  finding(
    'forge',
    async () => {
      const { host: server, owner, repo } = await forge.home();
      const name = `${server}/${owner}/${repo}`;
      const github = await forge.connect(server, { signIn: 'silent', patienceSeconds: 0 });
      if (!github.token)
        return {
          status: 'warning',
          message: `${name}: pull requests need your account. ${host.forge.advice.signIn}`,
        };
      const { permissions } = await github.request('GET /repos/{owner}/{repo}', { owner, repo }, Access);
      return {
        status: 'ok',
        message: permissions?.push ? name : `${name}; pull requests come from your fork.`,
      };
    },
    'warning',
  );

/** Runs none of the project's commands. */
export const checkProject = (project: Project): Promise<Finding[]> =>
  Promise.all([checkRepository, checkIndex, checkTests, checkForge].map((check) => check(project)));
