import type { Corpus } from '../corpus';
import type { Findings, SearchInput } from '../findings';
import type { Scores } from '../scores';

const BEST_TESTS = 10;

/** Tests use the code as the issue does, so one that matches points at the file that it is named after. */
export function followTests({ corpus }: SearchInput, matches: Scores, findings: Findings): void {
  const tests = matches.best(BEST_TESTS, (file) => corpus.roles[file] === 'test');
  for (const test of tests) {
    const value = (matches.get(test) / matches.get(tests[0] ?? test)) ** 3;
    const subjects = subjectsOf(test, corpus);
    for (const file of subjects) {
      findings.note('testMatches', file, value / subjects.length, `its test ${corpus.pathOf(test)} matches`);
    }
  }
}

function subjectsOf(test: number, corpus: Corpus): number[] {
  const name = (corpus.facts[test]?.stems[0] ?? '').replace(/^(unit)?tests?[_-]|[._-]?(tests?|specs?)$/g, '');
  const words = name.split(/[_.-]/);
  const namesakes =
    [name, words.at(-1), words[0], corpus.pathOf(test).split('/').at(-2)]
      .map((stem) => (corpus.filesByStem.get(stem ?? '') ?? []).filter(corpus.isSource))
      .find((files) => files.length > 0) ?? [];
  const folders = new Set(corpus.facts[test]?.folderTerms);
  const closeness = namesakes.map(
    (file) => corpus.facts[file]?.folderTerms.filter((term) => folders.has(term)).length ?? 0,
  );
  const closest = Math.max(...closeness);
  return namesakes.filter((_, index) => closeness[index] === closest);
}
