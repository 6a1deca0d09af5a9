import { existsSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { sharedHome } from '../support/tools';

const json = JSON.stringify;

/**
 * The real agents: where npm puts each under ~/.cache/fixwright-test/agents, the variables and files that point it at
 * `url` with telemetry and updates off, and how its model calls its tools.
 */
export const PROGRAMS = {
  claude: {
    bin: 'node_modules/.bin/claude-agent-acp',
    variables: (url) => ({
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: 'stand-in',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      DISABLE_TELEMETRY: '1',
      DISABLE_AUTOUPDATER: '1',
    }),
    files: () => ({ '.claude/settings.json': '{}', '.claude.json': '{}' }),
    run: (command) => ({ name: 'Bash', input: { command, description: 'Run it' } }),
    edit: (folder, file, from, to) => [
      { name: 'Read', input: { file_path: path.join(folder, file) } },
      { name: 'Edit', input: { file_path: path.join(folder, file), old_string: from, new_string: to } },
    ],
  },
  codex: {
    bin: 'node_modules/.bin/codex-acp',
    variables: () => ({ NO_BROWSER: '1' }),
    files: (url) => ({
      '.codex/config.toml': `
        model = "stand-in"
        model_provider = "local"
        check_for_update_on_startup = false
        web_search = "disabled"
        analytics.enabled = false
        feedback.enabled = false
        features = { plugins = false, apps = false }
        model_providers.local = { name = "local", base_url = "${url}/v1", wire_api = "responses" }`,
    }),
    run: (cmd) => ({ name: 'exec_command', input: { cmd, login: false, yield_time_ms: 30_000 } }),
    edit(_folder, file, from, to) {
      const patch = `*** Begin Patch\n*** Update File: ${file}\n@@\n-${from}\n+${to}\n*** End Patch`;
      return [this.run(`apply_patch <<'EOF'\n${patch}\nEOF`)];
    },
  },
  gemini: {
    bin: 'node_modules/.bin/gemini',
    variables: (url) => ({ GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: 'stand-in' }),
    files: () => ({
      '.gemini/settings.json': json({
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        security: { auth: { selectedType: 'gemini-api-key' } },
        advanced: { autoConfigureMemory: false },
        model: { name: 'gemini-2.5-flash' },
      }),
    }),
    run: (command) => ({ name: 'run_shell_command', input: { command } }),
    edit: (_folder, file_path, old_string, new_string) => [
      { name: 'replace', input: { file_path, instruction: 'Fix it.', old_string, new_string } },
    ],
  },
  opencode: {
    bin: `node_modules/opencode-linux-${process.arch}/bin/opencode`,
    variables: () => ({
      OPENCODE_DISABLE_MODELS_FETCH: '1',
      OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
      OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
      OPENCODE_PURE: '1',
      npm_config_offline: 'true',
    }),
    files: (url) => ({
      '.config/opencode/opencode.json': json({
        autoupdate: false,
        share: 'disabled',
        model: 'local/stand-in',
        enabled_providers: ['local'],
        provider: {
          local: {
            npm: '@ai-sdk/openai-compatible',
            options: { baseURL: `${url}/v1` },
            models: { 'stand-in': {} },
          },
        },
      }),
    }),
    run: (command) => ({ name: 'bash', input: { command, description: 'Run it' } }),
    edit: (folder, file, oldString, newString) => [
      { name: 'read', input: { filePath: path.join(folder, file) } },
      { name: 'edit', input: { filePath: path.join(folder, file), oldString, newString } },
    ],
  },
};

/** The path of an agent's program. Without it the test is skipped, or in CI fails. */
export function installed(name: string, { skip }): string {
  const addresses = Object.values(os.networkInterfaces()).flat();
  if (!process.env.FIXWRIGHT_TEST_OFFLINE || addresses.some(({ internal }) => !internal))
    throw new Error('Real agents run only without a network. Use "npm run test:agents".');
  const bin = path.join(sharedHome, '..', 'agents', name, PROGRAMS[name].bin);
  if (!existsSync(bin) && process.env.CI) throw new Error(`${bin} is not installed.`);
  skip(!existsSync(bin), `${bin} is not installed.`);
  return bin;
}
