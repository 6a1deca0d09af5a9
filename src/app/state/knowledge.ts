import path from 'node:path';
import type { Forge } from '../../forge/forge';
import { GitHubApi } from '../../forge/github/api';
import { GITHUB_COM } from '../../forge/servers';
import type { Repository } from '../../git/repository';
import { similarResolved } from '../../memory/examples';
import { Memory } from '../../memory/memory';
import { Researcher } from '../../research/researcher';
import type { Knowledge } from '../../stages/stage';
import type { Store } from '../../store/store';
import type { Host } from '../project';

/** No part touches the disk or the network before it is asked something. */
export function openKnowledge(
  repository: Repository,
  stateKey: string,
  host: Host,
  forge: Forge,
  store: Store,
): Knowledge {
  const { home } = host;
  return {
    research: new Researcher({
      root: repository.root,
      cacheFolder: path.join(home, 'research'),
      settings: () => host.settings().research,
      github: async (signal) =>
        GitHubApi.open(await forge.connection(GITHUB_COM, { signIn: 'silent', maxWaitSeconds: 0, signal })),
      log: (line) => host.log(line),
    }),
    memory: new Memory({ home, project: stateKey, settings: () => host.settings().memory }),
    examples: (issue) => (host.settings().examples ? similarResolved(store.resolutions, issue) : []),
  };
}
