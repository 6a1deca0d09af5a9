import { readFiles } from '../../git/trees';
import { isTestFile } from '../tree';

/** As rustfmt writes it: the module starts and ends at the margin. */
const TEST_MODULE =
  /^#\[cfg\((?:all\()?test\b.*\]\r?\n(?:#\[.*\]\r?\n)*(?:pub(?:\(\w+\))? )?mod \w+ \{\r?\n[^]*?^\}\r?\n?/gm;

export const rustTestsIn = (text: string) => text.match(TEST_MODULE)?.join('\n') ?? '';

/** Rust keeps tests in source files. Gives those files of `code` whose tests differ in `tests`, with the tests of the latter. */
export async function withRustTestsOf(repository: string, code: string, tests: string, changed: string[]) {
  const paths = changed.filter((path) => path.endsWith('.rs') && !isTestFile(path));
  const [codes, others] = await Promise.all([
    readFiles(repository, code, paths),
    readFiles(repository, tests, paths),
  ]);
  const texts = new Map<string, string>();
  for (const [path, bytes] of codes) {
    const [text, other] = [bytes.toString(), others.get(path)?.toString()];
    if (other !== undefined && rustTestsIn(other) !== rustTestsIn(text))
      texts.set(path, `${text.replace(TEST_MODULE, '')}\n${rustTestsIn(other)}`);
  }
  return texts;
}
