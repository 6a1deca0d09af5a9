import type { ForgeRepository } from '../../domain/forge';
import type { ListedIssue } from '../client';
import { pathOn, type ForgeServer } from '../servers';
import { keyOf, parseAddress } from './reference';
import { incomingOf, type IssueJson } from './shape';

/** An issue of `repository` from a forge's API, given in GitHub's shape. */
export function listedIssue(
  server: ForgeServer,
  repository: ForgeRepository,
  json: IssueJson & { number: number; html_url: string },
): ListedIssue {
  // The address has the repository's present name, which a remote may be behind on.
  const named = parseAddress(json.html_url);
  const origin = {
    host: server.host,
    owner: named ? pathOn(server, named.owner) : repository.owner,
    repository: named?.repository ?? repository.repo,
    number: json.number,
    url: json.html_url,
  };
  return { ...incomingOf(json), body: json.body ?? '', origin, key: keyOf(origin) };
}
