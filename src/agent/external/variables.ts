import { environment } from '../../checks/process/environment';
import type { Agent } from '../../domain/chain/agent';

/**
 * Our environment without its secrets, except those that are passed to this agent by name. What some agents can be
 * told only through a variable is set for all, since a user's own definition may start one through npx or a script.
 */
export function variablesFor(
  { passEnv }: Agent,
  { hasTools, mayRunAnything }: { hasTools: boolean; mayRunAnything: boolean },
): Record<string, string> {
  const passed = passEnv.flatMap((name) =>
    process.env[name] === undefined ? [] : [[name, process.env[name]] as const],
  );
  return {
    // Gemini CLI starts no MCP server in a folder that it does not trust.
    ...(hasTools && { GEMINI_CLI_TRUST_WORKSPACE: 'true' }),
    // Claude Code would send its first request before it has them.
    ...(hasTools && { MCP_CONNECTION_NONBLOCKING: 'false', MCP_CONNECT_TIMEOUT_MS: '30000' }),
    // opencode has no mode that asks, and would end its turn at the first refusal.
    OPENCODE_PERMISSION: JSON.stringify({
      edit: 'ask',
      webfetch: 'ask',
      ...(mayRunAnything ? { external_directory: 'allow' } : { bash: 'ask' }),
    }),
    OPENCODE_CONFIG_CONTENT: JSON.stringify({ experimental: { continue_loop_on_deny: true } }),
    ...environment([]),
    ...Object.fromEntries(passed),
  };
}
