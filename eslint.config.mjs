import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import svelte from 'eslint-plugin-svelte';
import globals from 'globals';
import ts from 'typescript-eslint';

// A folder of src imports only folders listed before it, and the two hosts not each other.
const layers = [
  'domain',
  'protocol',
  'platform',
  'git',
  'store',
  'models',
  'codebase',
  'edits',
  'checks',
  'agent',
  'research',
  'forge',
  'issue-files',
  'memory',
  'stages',
  'engine',
  'app',
  'trial',
];
const hosts = ['extension', 'cli'];

const layerRules = [...layers, ...hosts].map((folder) => {
  const later = [...(layers.includes(folder) ? layers.slice(layers.indexOf(folder) + 1) : []), ...hosts];
  const patterns = [
    {
      regex: `^(\\.\\./)+(${later.filter((name) => name !== folder).join('|')})/`,
      message: `src/${folder} may import only the folders before it.`,
    },
  ];
  if (folder !== 'extension')
    patterns.push({ regex: '^vscode$', message: 'Only src/extension imports vscode.' });
  if (hosts.includes(folder))
    patterns.push({ regex: '^(\\.\\./)+store/', message: 'Hosts call the use cases in src/app.' });
  if (folder === 'domain' || folder === 'protocol')
    patterns.push({ regex: '^node:', message: `The panel shares src/${folder}; keep it pure.` });
  return { files: [`src/${folder}/**`], rules: { 'no-restricted-imports': ['error', { patterns }] } };
});

const onlyDomain = {
  regex: '/src/(?!domain/|protocol/)',
  message: 'The panel imports only src/domain and src/protocol.',
};
const noToolkit = { regex: '^@vscode/webview-ui-toolkit', message: 'Wrap the toolkit in webview/controls.' };

export default defineConfig(
  { ignores: ['dist', 'test/fixtures'] },
  js.configs.recommended,
  ts.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ['src/**/*.ts', 'grammars/**/*.ts'],
    extends: [ts.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
    },
  },
  layerRules,
  {
    files: ['src/**'],
    ignores: ['src/engine/advance.ts'],
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector: "MemberExpression[object.property.name='jobs'][property.name='move']",
          message: 'Only the machine moves a job: send it an event.',
        },
      ],
    },
  },
  {
    files: hosts.map((folder) => `src/${folder}/**`),
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          // The editor's SecretStorage has a method of that name.
          selector:
            "MemberExpression[property.name='store']:not(CallExpression > .callee), ObjectPattern > Property[key.name='store']",
          message: 'Hosts call the use cases in src/app.',
        },
      ],
    },
  },
  {
    files: ['webview/**'],
    extends: [svelte.configs.recommended],
    languageOptions: { globals: globals.browser, parserOptions: { parser: ts.parser } },
    rules: { 'no-restricted-imports': ['error', { patterns: [onlyDomain, noToolkit] }] },
  },
  {
    files: ['webview/controls/**'],
    rules: { 'no-restricted-imports': ['error', { patterns: [onlyDomain] }] },
  },
);
