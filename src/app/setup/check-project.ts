import { detectChecks } from '../../checks/detect';
import { fullName, forgeTerms } from '../../domain/forge';
import { failure, problemOf } from '../../domain/problem';
import { listed } from '../../domain/text';
import { unless } from '../../forge/errors';
import { snapshotCheckout } from '../../git/snapshot';
import { resolveCommit } from '../../git/repository';
import { git } from '../../git/run';
import { openEmbedder } from '../../models/embedder';
import { findProgram } from '../../platform/find-program';
import { findChain } from '../chains/chains';
import type { Project } from '../project';
import { checkDefined } from '../jobs/start';
import { finding, type Finding } from './finding';
import { missingRunner } from './missing-runner';
import { explainUnknownJobs } from './unknown-jobs';

const LISTED_SUITES = 3;

const checkRepository = (project: Project) =>
  finding('repository', async () => {
    const { root, name } = project.repository;
    if (!(await resolveCommit(root, 'HEAD')))
      return { status: 'problem', message: `${name} has no commit yet. Make a first one.` };
    const unknown = await explainUnknownJobs(project);
    if (unknown) return { status: 'warning', message: unknown };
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
    const warning = (advice: string) => ({ status: 'warning' as const, message: `${facts} ${advice}` });
    if (files === 0) return warning('Check .gitignore and the "index.folders" setting.');
    const { embedder } = host.settings();
    try {
      const spec = await host.models.embedderSpec(embedder);
      if (embedder === 'embedded' && !spec)
        return {
          status: 'ok',
          message: `${facts} Search by meaning is optional, and needs a download.`,
          command: 'fixwright index --embedder embedded',
        };
      if (spec?.kind === 'server') await (await openEmbedder(spec)).embed(['A check'], 'query');
    } catch (error) {
      return warning(`Search by meaning is off. ${problemOf(error).message}`);
    }
    const { notice } = codebase.status;
    return notice ? warning(notice) : { status: 'ok', message: facts };
  });

const checkChain = (project: Project) =>
  finding('chain', async () => {
    const chain = await findChain(project);
    await checkDefined(project.host, chain);
    return { status: 'ok', message: chain.name };
  });

const checkTests = ({ repository: { root }, host }: Project) =>
  finding('tests', async () => {
    const head = await resolveCommit(root, 'HEAD');
    const base = head && host.settings().base === 'working-tree' ? (await snapshotCheckout(root)).tree : head;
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
    if (sandbox && !(await findProgram(sandbox)))
      return warning(
        `${facts}: the sandbox "${sandbox}" is not on PATH. Install it, or correct .fixwright.json.`,
      );
    // A sandbox has programs of its own, and set-up may install any.
    for (const suite of sandbox || checks?.setUp.length ? [] : suites) {
      const missing = !suite.install && (await missingRunner(root, suite));
      if (missing)
        return warning(
          `${facts}: ${missing}, so no fix can be proven. Install it, or name "test" or "setUp" in .fixwright.json.`,
        );
    }
    if (suites.every(({ runner }) => runner === 'other'))
      return warning(
        `${facts}: only its exit code can be read, not each test. Name the runner itself as "test" in .fixwright.json.`,
      );
    const install = suites.find((suite) => suite.install)?.install?.command;
    return { status: 'ok', message: install ? `${facts}; a job runs "${install}" first.` : facts };
  });

/** The forge is asked only if the user has already given a token for it. */
const checkForge = ({ forge }: Project) =>
  finding(
    'forge',
    async () => {
      const remote = await forge.home().catch((error: unknown) => {
        throw failure(`Needed only for a forge’s issues and pull requests. ${problemOf(error).message}`);
      });
      const [name, { pullRequest }] = [`${remote.host}/${fullName(remote)}`, forgeTerms(remote.kind)];
      const client = await forge.connect(remote.host, { signIn: 'silent', maxWaitSeconds: 0 });
      if (!client.token)
        return {
          status: 'warning',
          message: `${name}: ${pullRequest}s need your account. ${forge.signInAdvice(remote.host)}`,
        };
      const { isReadOnly } = await client.repositories.describe(remote);
      // A repository may have its issues turned off.
      await client.issues.page(remote, { words: [], labels: [] }, 1).catch(unless([404, 410], undefined));
      return { status: 'ok', message: isReadOnly ? `${name}; ${pullRequest}s come from your fork.` : name };
    },
    'warning',
  );

/** Runs none of the project's commands. */
export const checkProject = (project: Project): Promise<Finding[]> =>
  Promise.all(
    [checkRepository, checkChain, checkIndex, checkTests, checkForge].map((check) => check(project)),
  );
