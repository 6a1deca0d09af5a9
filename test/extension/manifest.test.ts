import { existsSync, globSync, readFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { z } from 'zod';
import manifest from '../../package.json';
import { AGENT_TOOLS } from '../../src/app/agent-tools';
import { ChatRole, Profile } from '../../src/domain/model';
import { Server, Settings } from '../../src/domain/settings';
import { TOOL_MESSAGES } from '../../src/extension/chat/register';
import { COMMAND_NAMES } from '../../src/extension/commands/names';
import { registerHunkCommands } from '../../src/extension/hunks/commands';

const registered = vi.hoisted((): string[] => []);
vi.mock('vscode', () => ({
  commands: { registerCommand: (name: string) => registered.push(name) },
  Disposable: { from: () => undefined },
}));

const { commands, menus, keybindings, viewsWelcome, configuration, views } = manifest.contributes;
const declared = commands.map(({ command }) => command);
const settings = configuration.properties;

// code-server turns every proposed API on, so the editor tests cannot notice a menu that is not stable.
const STABLE_MENUS = [
  ...['commandPalette', 'view/title', 'view/item/context', 'editor/title', 'editor/context', 'scm/title'],
  ...['comments/commentThread/title', 'comments/commentThread/context', 'comments/comment/title'],
];

test('the manifest declares the commands that the code registers, and no others', () => {
  registerHunkCommands(undefined);
  const inTable = COMMAND_NAMES.map((name) => `fixwright.${name}`);
  expect(declared.toSorted()).toEqual([...inTable, ...registered].sort());
});

test('menus, keys and links name declared commands', () => {
  const used = [...Object.values(menus).flat(), ...keybindings].map(({ command }) => command);
  const linked = JSON.stringify([viewsWelcome, settings]).match(/(?<=command:)fixwright\.[\w.]+/g);
  expect([...used, ...linked].filter((command) => !declared.includes(command))).toEqual([]);
});

test('the palette lists a command without a condition only if it can always act', () => {
  const conditional = menus.commandPalette.map(({ command }) => command);
  expect(declared.filter((command) => !conditional.includes(command))).toEqual(
    [
      'chooseModel',
      'chooseRoleModel',
      'setKey',
      'setForgeToken',
      'openSettings',
      'openManual',
      'showLog',
      'checkSetup',
    ].map((name) => `fixwright.${name}`),
  );
});

test('every context key that the manifest reads is set somewhere', () => {
  const source = globSync('src/extension/**/*.ts')
    .map((file) => readFileSync(file, 'utf8'))
    .join('');
  const clauses = [...Object.values(menus).flat(), ...keybindings, ...viewsWelcome].map(({ when }) => when);
  const keys = new Set(clauses.join(' ').match(/(?<=(?<!== )fixwright\.)\w+/g));
  const isSet = (key: string) => new RegExp(`setContext\\(\\s*'${key}'|\\n {4}${key}: `).test(source);
  expect(keys.size).toBeGreaterThan(10);
  expect([...keys].filter((key) => !isSet(key))).toEqual([]);
});

test('the language model tools are those that other agents get, and each is registered', () => {
  const tools = manifest.contributes.languageModelTools.map(({ name, modelDescription, inputSchema }) => ({
    name: name.replace(/^fixwright_/, ''),
    description: modelDescription,
    schema: inputSchema,
  }));
  expect(tools).toEqual(AGENT_TOOLS);
  expect(Object.keys(TOOL_MESSAGES)).toEqual(AGENT_TOOLS.map(({ name }) => name));
});

test('only stable menus and API are used', () => {
  expect(Object.keys(menus).filter((menu) => !STABLE_MENUS.includes(menu))).toEqual([]);
  expect(manifest).not.toHaveProperty('enabledApiProposals');
  expect(manifest.engines.vscode).toBe(`^${manifest.devDependencies['@types/vscode']}`);
});

test('no setting of the editor’s is changed', () => {
  expect(manifest.contributes).not.toHaveProperty('configurationDefaults');
});

test('the icons exist', () => {
  for (const icon of [manifest.icon, views.fixwright[0].icon]) expect(existsSync(icon), icon).toBe(true);
});

test('the settings are those of the schema, with its defaults, and each is described', () => {
  const defaults = Settings.parse({});
  const expected = Object.entries(Settings.shape).flatMap(([key, schema]) => {
    const isGroup = schema instanceof z.ZodPrefault;
    if (!isGroup) return [[`fixwright.${key}`, defaults[key] ?? '']];
    return Object.entries(defaults[key]).map(([name, value]) => [`fixwright.${key}.${name}`, value]);
  });
  const actual = Object.entries(settings).map(([key, setting]) => [key, setting.default]);
  expect(Object.fromEntries(actual)).toEqual(Object.fromEntries(expected));
  for (const setting of Object.values(settings))
    expect(setting.description ?? setting.markdownDescription).toMatch(/\.$/);

  expect(Object.keys(settings['fixwright.roles'].properties)).toEqual(ChatRole.options);
  expect(Object.keys(settings['fixwright.profiles'].additionalProperties.properties)).toEqual(
    Object.keys(Profile.shape),
  );
  expect(settings['fixwright.servers'].items.properties.kind.enum).toEqual(Server.shape.kind.options);
});

test('a repository cannot set an address, a model or a cap', () => {
  const open = Object.keys(settings).filter((key) => settings[key].scope !== 'machine');
  expect(open).toEqual(['fixwright.branchPattern', 'fixwright.base', 'fixwright.index.folders']);
});

test('the entry bundle holds nothing but what must be registered at once', () => {
  expect(readFileSync(manifest.main).length).toBeLessThan(8000);
});

test('the rest of the extension loads in parts, none much larger than its largest library', () => {
  const parts = readFileSync(manifest.main, 'utf8').match(/extension-\w+\.js/g);
  expect(Math.max(...parts.map((name) => readFileSync(`dist/${name}`).length))).toBeLessThan(400_000);
});
