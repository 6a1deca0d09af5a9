import { expect, test } from 'vitest';
import { Settings } from '../../src/domain/settings';
import { parseSettings } from '../../src/extension/parse-settings';

const parse = (values) => parseSettings((key) => values[key]);

test('an empty field is no setting', () => {
  expect(parse({ model: '', embedder: null })).toEqual({ settings: Settings.parse({}), mistakes: [] });
});

test('a mistake is named down to its field, and the other settings stand', () => {
  const { settings, mistakes } = parse({
    model: 'qwen',
    servers: [{ name: 'My Server', kind: 'ollama', url: 'box' }],
    base: 'head',
  });
  expect(mistakes.map(({ message }) => message)).toEqual([
    'The setting fixwright.model is not valid. Name a model as PROVIDER:NAME, such as ollama:qwen3:8b.',
    'The setting fixwright.servers[0].name is not valid. A server name has lower-case letters, digits and hyphens.',
  ]);
  expect(settings).toEqual(Settings.parse({ base: 'head' }));
});
