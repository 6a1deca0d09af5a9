import { badInput } from '../domain/problem';
import type { ForgeAccess } from './access';
import { GitHub, type ClientOptions } from './client';
import { findRemotes, type Remote } from './remotes';

export interface ConnectOptions extends ClientOptions {
  /**
   * `silent`: a token if there is one already, else none. `ask`: the user may be asked, and may decline.
   * `required`: the same, but declining is an error.
   */
  signIn: 'silent' | 'ask' | 'required';
}

/** The way to GitHub from one checkout. Use it only for what the user has asked for or turned on. */
export class Forge {
  constructor(
    private readonly root: string,
    private readonly access: ForgeAccess,
  ) {}

  /** The remotes on servers that the user has named, the home of issues and pull requests first. Sends nothing. */
  remotes(): Promise<Remote[]> {
    const hosts = this.access.servers().map(({ host }) => host);
    return findRemotes(this.root, hosts);
  }

  /** The first remote, or a problem that says how to get one. */
  async home(): Promise<Remote> {
    const [remote] = await this.remotes();
    if (remote) return remote;
    throw badInput(
      `This repository has no remote on GitHub. Add one with "git remote add". ${this.access.advice.nameServer}`,
    );
  }

  async connect(host: string, { signIn, ...options }: ConnectOptions): Promise<GitHub> {
    const { advice } = this.access;
    const server = this.access.servers().find((named) => named.host === host.toLowerCase());
    if (!server) throw badInput(`${host} is not a GitHub server that you have named. ${advice.nameServer}`);
    const token = await this.access.token(server, { ask: signIn !== 'silent' });
    if (!token && signIn === 'required')
      throw badInput(`This needs your account on ${host}. ${advice.signIn}`);
    return new GitHub(server, token, advice.signIn, options);
  }
}
