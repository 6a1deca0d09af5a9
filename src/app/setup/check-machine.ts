import os from 'node:os';
import { findSandbox } from '../../checks/sandbox/sandbox';
import { git } from '../../git/run';
import type { Host } from '../project';
import { finding, type Finding } from './finding';

/** The first git that previews a merge without touching the checkout. */
const LEAST_GIT = { major: 2, minor: 38 };

const checkGit = () =>
  finding('git', async () => {
    const version = await git(os.tmpdir(), ['version']);
    const [major = 0, minor = 0] = /\d+\.\d+/.exec(version)?.[0].split('.').map(Number) ?? [];
    if (major > LEAST_GIT.major || (major === LEAST_GIT.major && minor >= LEAST_GIT.minor))
      return { status: 'ok', message: version };
    return {
      status: 'problem',
      message: `${version} is too old. Install git ${LEAST_GIT.major}.${LEAST_GIT.minor} or later.`,
    };
  });

const WITHOUT_SANDBOX =
  'Without a sandbox, tests have full access to your machine, and a model needs your permission for each command.';

const checkSandbox = (host: Host) =>
  finding(
    'sandbox',
    async () => {
      const found = await findSandbox(host.home, host.settings().sandbox);
      return found.sandbox
        ? { status: 'ok', message: `Tests and a model’s commands run in ${found.sandbox.name}.` }
        : { status: 'warning', message: `${found.missing} ${WITHOUT_SANDBOX}` };
    },
    'warning',
  );

/** What can be checked with no repository and no model. */
export const checkMachine = (host: Host): Promise<Finding[]> => Promise.all([checkGit(), checkSandbox(host)]);
