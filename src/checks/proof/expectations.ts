// What tests expect can also be outside their files: in data beside the code, and in examples in its comments.
import path from 'node:path';
import { roleOf } from '../../codebase/rank/roles';
import { readFiles } from '../../git/trees';
import { isTestFile } from '../tree';
import { isManifest } from './check-config';
import type { Comparison } from './comparison';
import { filesContaining } from './proximity';
import { resultsOf } from './results';

const EXAMPLES: [file: RegExp, example: RegExp][] = [
  [/\.(py|rst|txt|md)$/, /^[ \t]*>>> .*(\n(?![ \t]*(>>> |"""|'''|```|\r?$)).*)*/gm],
  [/\.go$/, /\/\/ *(Unordered o|O)utput:.*(\n[ \t]*\/\/.*)*/g],
  [/\.rs$/, /(?<=^[ \t]*\/\/[/!] *)assert.*/gm],
];

/** Whether the edit alters or removes an example that a runner can take for a test. */
export function losesAnExample(file: string, before: string, after: string): boolean {
  const pattern = EXAMPLES.find(([name]) => name.test(file))?.[1];
  const examplesIn = (text: string) =>
    (pattern ? (text.match(pattern) ?? []) : []).map((example) => example.replace(/\s+/g, ' ').trim());
  const kept = new Set(examplesIn(after));
  return examplesIn(before).some((example) => !kept.has(example));
}

/** The old examples of a source file cannot be run apart from its old code, so any edit to them is for the user. */
export async function recordEditedExamples({ runs, findings, base, head, changed, done }: Comparison) {
  const tested = new Set(done.flatMap(({ run }) => resultsOf(run).map((test) => test.path)));
  const hasDocTests = done.some(({ selection }) => selection.suite.runner === 'cargo');
  const files = changed.filter(
    (file) => !isTestFile(file) && (tested.has(file) || (hasDocTests && file.endsWith('.rs'))),
  );
  const [before, after] = await Promise.all([
    readFiles(runs.options.repository, base, files),
    readFiles(runs.options.repository, head, files),
  ]);
  for (const [file, bytes] of after) {
    if (!losesAnExample(file, String(before.get(file) ?? ''), String(bytes))) continue;
    const reason = `The change alters an example in ${file} that runs as a test.`;
    findings.testChange(file, { kind: 'rewritten', paths: [file], reason }, file);
  }
}

/** The changed data files that tests name and no other code does. */
export async function dataOfTests({ runs, base, changed }: Comparison): Promise<string[]> {
  const { paths } = await runs.tree(base);
  const data = changed.filter(
    (file) => paths.has(file) && !isTestFile(file) && roleOf(file) !== 'source' && !isManifest(file),
  );
  const nameOf = (file: string) => path.posix.basename(file);
  const holders = await filesContaining(runs.options.repository, base, data.map(nameOf));
  return data.filter((file) => {
    const others = [...(holders.get(nameOf(file)) ?? [])].filter((holder) => holder !== file);
    return others.some(isTestFile) && !others.some((one) => !isTestFile(one) && roleOf(one) === 'source');
  });
}
