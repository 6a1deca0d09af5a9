import { lookup } from 'node:dns/promises';
import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';
import { Agent, buildConnector, fetch } from 'undici';
import { failure } from '../../domain/problem';

/** DNS and the address check, which tests replace. */
export interface Network {
  resolve(hostname: string): Promise<string[]>;
  mayReach(address: string, port: number): boolean;
}

/** False for loopback, private, link-local and reserved addresses, also where IPv6 wraps one of IPv4. */
export function isPublicAddress(address: string): boolean {
  if (!ipaddr.isValid(address)) return false;
  const parsed = ipaddr.process(address);
  return (
    parsed.range() === 'unicast' && (parsed.kind() === 'ipv4' || parsed.match(ipaddr.parseCIDR('2000::/3')))
  );
}

const INTERNET: Network = {
  resolve: async (hostname) => (await lookup(hostname, { all: true })).map(({ address }) => address),
  mayReach: isPublicAddress,
};

/** Resolves a name once, and connects to the very addresses that it checked: a second answer could differ. */
function guardedConnector(network: Network): buildConnector.connector {
  return (options, callback) => {
    const { hostname, port, protocol } = options;
    const connect = (addresses: string[]) => {
      const number = Number(port || (protocol === 'https:' ? 443 : 80));
      if (addresses.length === 0 || !addresses.every((address) => network.mayReach(address, number)))
        throw failure(`Not read: ${hostname} is not a public address`);
      const checked = addresses.map((address) => ({ address, family: isIP(address) }));
      buildConnector({
        autoSelectFamily: true,
        lookup: (_name, _options, found) => process.nextTick(found, null, checked),
      })(options, callback);
    };
    (isIP(hostname) ? Promise.resolve([hostname]) : network.resolve(hostname))
      .then(connect)
      .catch((error: unknown) => callback(error as Error, null));
  };
}

/**
 * Fetches an address that a stranger chose. Every connection passes the guard, those of redirects too.
 * No proxy is used, as it would hide where the request ends.
 */
export async function fetchPublic<Result>(
  url: string,
  init: { signal: AbortSignal; headers: Record<string, string> },
  read: (response: Awaited<ReturnType<typeof fetch>>) => Promise<Result>,
  network = INTERNET,
): Promise<Result> {
  const dispatcher = new Agent({ connect: guardedConnector(network) });
  try {
    return await read(await fetch(url, { ...init, dispatcher }));
  } finally {
    void dispatcher.destroy();
  }
}
