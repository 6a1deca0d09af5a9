import { badInput } from '../domain/problem';
import type { Server, Settings } from '../domain/settings';
import { isLoopback, isPrivate } from './http';

/** A server, ready to be called. */
export interface Endpoint extends Server {
  hosted: boolean;
  key?: string;
}

/** The built-in servers, at the addresses that their usual variables name, and the user's own. */
export function serversOf(settings: Settings): Server[] {
  const { OLLAMA_HOST, LMSTUDIO_BASE_URL, ANTHROPIC_BASE_URL, OPENAI_BASE_URL } = process.env;
  const servers: Server[] = [
    { name: 'ollama', kind: 'ollama', url: OLLAMA_HOST || '127.0.0.1' },
    { name: 'lmstudio', kind: 'openai', url: LMSTUDIO_BASE_URL || 'http://127.0.0.1:1234/v1' },
    { name: 'anthropic', kind: 'anthropic', url: ANTHROPIC_BASE_URL || 'https://api.anthropic.com' },
    { name: 'openai', kind: 'openai', url: OPENAI_BASE_URL || 'https://api.openai.com/v1' },
    ...settings.servers,
  ];
  return [...new Map(servers.map((server) => [server.name, server])).values()];
}

const TITLES = new Map([
  ['ollama', 'Ollama'],
  ['lmstudio', 'LM Studio'],
  ['anthropic', 'Anthropic'],
  ['openai', 'OpenAI'],
]);
export const serverTitle = ({ name }: Pick<Server, 'name'>) => TITLES.get(name) ?? name;

/** The key of the provider `my-server` is in MY_SERVER_API_KEY. */
export const keyVariable = (provider: string) => `${provider.toUpperCase().replaceAll('-', '_')}_API_KEY`;

/** Takes every form that OLLAMA_HOST may have: `host`, `:port`, `[::1]:port`, or a whole URL. */
function addressOf({ name, kind, url: given }: Server): string {
  const text = given.trim().replace(/^::$/, '[::]').replace(/^:/, '127.0.0.1:');
  const hasScheme = text.includes('://');
  const whole = hasScheme ? text : `http://${text}`;
  const url = URL.canParse(whole) ? new URL(whole) : undefined;
  if (!url || !/^https?:$/.test(url.protocol))
    throw badInput(
      `The address of the server "${name}" is not an http or https URL. Correct it in the settings.`,
    );
  if (url.username || url.password)
    throw badInput(
      `The address of the server "${name}" contains a password. Remove it and set a key instead.`,
      {
        action: 'setKey',
        provider: name,
      },
    );
  if (kind === 'ollama' && !hasScheme && !/:\d+(\/|$)/.test(text)) url.port = '11434';
  // These mean "every interface" to a server, and nothing to a client.
  if (url.hostname === '0.0.0.0') url.hostname = '127.0.0.1';
  if (url.hostname === '[::]') url.hostname = '[::1]';
  const folder = url.pathname.replace(/\/$/, '');
  if (kind === 'openai') return url.origin + (folder || '/v1');
  // The clients add these themselves.
  return url.origin + folder.replace(kind === 'anthropic' ? /\/v1$/ : /\/(api|v1)$/, '');
}

function validAddressOf(server: Server): string | undefined {
  try {
    return addressOf(server);
  } catch {
    return undefined;
  }
}

/** A server whose address is not valid counts as hosted, so that it is not contacted unasked. */
export function placeOf(server: Server): 'this machine' | 'own network' | 'hosted' {
  const url = validAddressOf(server);
  if (!url || !isPrivate(url)) return 'hosted';
  return isLoopback(url) ? 'this machine' : 'own network';
}

export function hostOf(server: Server): string {
  const url = validAddressOf(server);
  return url ? new URL(url).host : server.name;
}

export function endpointOf(server: Server, secret: string | undefined): Endpoint {
  const url = addressOf(server);
  const hosted = !isPrivate(url);
  const key = secret?.trim();
  const remedy = { action: 'setKey', provider: server.name } as const;
  if (!key && (server.kind === 'anthropic' || (server.kind === 'openai' && hosted)))
    throw badInput(`No key is set for "${server.name}". Set one, or choose another model.`, remedy);
  // An invalid header is reported with its value, which would show the key.
  if (key && /[^!-~]/.test(key))
    throw badInput(
      `The key for "${server.name}" contains spaces or other stray characters. Set it again.`,
      remedy,
    );
  return { ...server, url, hosted, ...(key && { key }) };
}

export const authorization = ({ key }: Endpoint): Record<string, string> =>
  key ? { authorization: `Bearer ${key}` } : {};
