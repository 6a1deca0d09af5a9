import { expect, test } from 'vitest';
import manifest from '../../package.json';

function entryOf([key, setting]) {
  const description = (setting.markdownDescription ?? setting.description).replace(/`#([\w.]+)#`/g, '`$1`');
  const meanings = setting.markdownEnumDescriptions ?? setting.enumDescriptions ?? [];
  const choices = (setting.enum ?? []).map(
    (value, at) => `- \`${value}\`${meanings[at] ? `: ${meanings[at]}` : ''}`,
  );
  const place = setting.scope === 'machine' ? 'A repository cannot set it.' : 'A workspace can set it.';
  const facts = `Default: \`${JSON.stringify(setting.default)}\`. ${place}`;
  // Links to commands work only in the editor.
  const text = description.replace(/\[([^\]]+)\]\(command:[^)]*\)/g, '**$1**');
  return [`### \`${key}\``, text, choices.join('\n'), facts].filter(Boolean).join('\n\n');
}

test('docs/settings.md is made from the manifest; `npm run docs` writes it', async () => {
  const settings = [manifest.contributes.configuration]
    .flat()
    .flatMap(({ properties }) => Object.entries(properties));
  const page = [
    '<!-- Generated from package.json by `npm run docs`. -->',
    '# Settings',
    "The command line reads the same settings from `config.json` in [Fixwright's home folder](architecture.md#where-state-lives), " +
      'without the prefix and nested: `fixwright.caps.dollars` is `{ "caps": { "dollars": 5 } }`.',
    ...settings.map(entryOf),
  ];
  await expect(`${page.join('\n\n')}\n`).toMatchFileSnapshot('../../docs/settings.md');
});
