import type { ForgeKind } from '../domain/forge';
import { badInput } from '../domain/problem';
import type { ForgeAccess } from './access';
import type { ForgeClient } from './client';
import { ForgeConnection, type ConnectionOptions } from './connection';
import { giteaClient } from './gitea/client';
import { gitHubClient } from './github/client';
import { gitLabClient } from './gitlab/client';
import { findRemotes, type Remote } from './remotes';
import type { ForgeServer } from './servers';

export interface ConnectOptions extends ConnectionOptions {
  /**
   * `silent`: a token if there is one already, else none. `ask`: the user may be asked, and may decline.
   * `required`: the same, but declining is an error.
   */
  signIn: 'silent' | 'ask' | 'required';
}

const CLIENTS: Record<ForgeKind, (connection: ForgeConnection) => Promise<ForgeClient>> = {
  github: gitHubClient,
  gitlab: gitLabClient,
  gitea: giteaClient,
  forgejo: giteaClient,
};

/** Access to a forge from one checkout. Use it only for what the user has asked for or turned on. */
export class Forge {
  constructor(
    private readonly root: string,
    private readonly access: ForgeAccess,
  ) {}

  /** The remotes on known servers, the home of issues and pull requests first. Sends nothing. */
  async remotes(): Promise<Remote[]> {
    return findRemotes(this.root, this.access.servers());
  }

  /** Whose words to use. A setting that is wrong is reported when the forge is needed. */
  kind(): Promise<ForgeKind | undefined> {
    return this.remotes().then(
      ([home]) => home?.kind,
      () => undefined,
    );
  }

  /** The first remote, or a problem that says how to get one. */
  async home(): Promise<Remote> {
    const [remote] = await this.remotes();
    if (remote) return remote;
    throw badInput(
      `This repository has no remote on GitHub, GitLab or Gitea. Add one with "git remote add". ${this.access.advice.nameServer}`,
    );
  }

  serverAt(host: string): ForgeServer {
    const server = this.access.servers().find((named) => named.host === host.toLowerCase());
    if (server) return server;
    throw badInput(`${host} is not a configured server. ${this.access.advice.nameServer}`);
  }

  signInAdvice(host: string): string {
    return this.access.advice.signIn(this.serverAt(host));
  }

  async connection(host: string, { signIn, ...options }: ConnectOptions): Promise<ForgeConnection> {
    const [server, advice] = [this.serverAt(host), this.signInAdvice(host)];
    const token = await this.access.token(server, { ask: signIn !== 'silent' });
    if (!token && signIn === 'required')
      throw badInput(`You need to sign in to ${host}. ${advice}`, { action: 'signIn', host });
    return new ForgeConnection(server, token, advice, options);
  }

  async connect(host: string, options: ConnectOptions): Promise<ForgeClient> {
    const connection = await this.connection(host, options);
    return CLIENTS[connection.server.kind](connection);
  }
}
