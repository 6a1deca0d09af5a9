import type { Reproduction } from '../../domain/proof/proof';
import { SPECIAL_CASE, type Gap } from '../../domain/proof/strength';
import { listed } from '../../domain/text';
import { patchBetween } from '../../git/changes';
import { readFiles } from '../../git/trees';
import { readChange, type CodeChange } from '../syntax/changed-code';
import { quoted } from '../syntax/nodes';
import type { SpecialCase } from '../syntax/types';
import { isTestFile } from '../tree';
import { rustTestsIn } from './rust-tests';

interface Range {
  base: string;
  head: string;
  changed: string[];
  reproduction: Reproduction | undefined;
}

export const gapOf = (path: string, { line, inputs, output, isCertain }: SpecialCase): Gap => ({
  path,
  line,
  reason: `${isCertain ? SPECIAL_CASE : 'The change may special-case'} the test’s own values: it answers ${listed(inputs.map(quoted))} with ${quoted(output)}.`,
});

/** What the change adds to tests, and all of a test that the issue names. */
async function textOfTests(
  repository: string,
  { base, head, changed, reproduction }: Range,
): Promise<string> {
  const paths = changed.filter(isTestFile).slice(0, 50);
  const patch = paths.length > 0 ? await patchBetween(repository, base, head, { context: 0, paths }) : '';
  const named = reproduction?.paths.filter((path) => !changed.includes(path)) ?? [];
  const whole = await readFiles(repository, reproduction?.commit ?? head, named);
  const rust = await readFiles(
    repository,
    head,
    changed.filter((path) => path.endsWith('.rs')),
  );
  return [
    ...(patch.match(/^\+(?!\+\+).*/gm) ?? []),
    ...[...whole.values()].map(String),
    ...[...rust.values()].map((bytes) => rustTestsIn(bytes.toString())),
  ].join('\n');
}

/** The change's code, with the branches that hard-code its tests' values. */
export const changeOf = async (repository: string, range: Range): Promise<CodeChange> =>
  readChange(repository, range, await textOfTests(repository, range));

/** Those that no real fix would have. */
export const certainSpecialCases = ({ code }: CodeChange): Gap[] =>
  code.flatMap(({ path, specialCases }) =>
    specialCases.filter(({ isCertain }) => isCertain).map((one) => gapOf(path, one)),
  );
