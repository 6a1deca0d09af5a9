import type { Agent } from './agent';

export interface ReadyMadeAgent extends Agent {
  title: string;
  /** The npm package that holds `command`. */
  package: string;
  /** Its own program, where `command` is only an adapter for the protocol. */
  adapts?: string;
}

// A key goes only with the address that it is for.
const ANTHROPIC = ['ANTHROPIC_API_KEY', 'ANTHROPIC_BASE_URL'];
const OPENAI = ['OPENAI_API_KEY', 'OPENAI_BASE_URL'];

export const READY_MADE_AGENTS: ReadyMadeAgent[] = [
  {
    name: 'claude',
    title: 'Claude Code',
    package: '@agentclientprotocol/claude-agent-acp',
    adapts: 'claude',
    command: 'claude-agent-acp',
    args: [],
    passEnv: [...ANTHROPIC, 'ANTHROPIC_AUTH_TOKEN', 'ANTHROPIC_MODEL', 'CLAUDE_CODE_OAUTH_TOKEN'],
    allow: [],
    folders: ['~/.claude', '~/.claude.json', '$CLAUDE_CONFIG_DIR', '~/Library/Keychains'],
  },
  {
    name: 'codex',
    title: 'Codex',
    package: '@agentclientprotocol/codex-acp',
    adapts: 'codex',
    command: 'codex-acp',
    args: [],
    passEnv: [...OPENAI, 'CODEX_API_KEY'],
    allow: [],
    folders: ['~/.codex', '$CODEX_HOME'],
  },
  {
    name: 'gemini',
    title: 'Gemini CLI',
    package: '@google/gemini-cli',
    command: 'gemini',
    args: ['--acp'],
    passEnv: ['GEMINI_API_KEY', 'GOOGLE_API_KEY'],
    allow: [],
    folders: ['~/.gemini', '$GEMINI_CLI_HOME/.gemini'],
  },
  {
    name: 'opencode',
    title: 'opencode',
    package: 'opencode-ai',
    command: 'opencode',
    args: ['acp'],
    passEnv: [...ANTHROPIC, ...OPENAI, 'OPENCODE_API_KEY', 'OPENROUTER_API_KEY', 'GEMINI_API_KEY'],
    allow: [],
    folders: [
      ...['~/.config', '~/.local/share', '~/.local/state', '~/.cache'],
      ...['$XDG_CONFIG_HOME', '$XDG_DATA_HOME', '$XDG_STATE_HOME', '$XDG_CACHE_HOME'],
    ].map((folder) => `${folder}/opencode`),
  },
];
