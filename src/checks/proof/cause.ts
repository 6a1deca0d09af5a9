import type { Runner } from '../../domain/proof/checks';
import type { TestResult } from '../../domain/proof/proof';
import { isTestFile } from '../tree';
import { COMMAND, isHang, isWholeFile } from './results';

export interface ReportedIssue {
  text: string;
  feature: boolean;
}

export const MENTIONS_HANG =
  /\b(hang(s|ing|ed)?|hung|freez\w+|frozen|stuck|stalls?|deadlock\w*|forever|infinite\w*|endless\w*|indefinitely|unresponsive|time[sd]? ?-?outs?|out of memory|100% cpu|(never|not|n't) (returns?|ends?|finish\w*|terminates?|completes?|stops?|resolves?|exits?))\b|n't (return|end|finish|terminate|stop)\b/i;
const RUNNER_TIMEOUT =
  /test timed out|Exceeded timeout of|Timeout of \d+ms exceeded|Failed: Timeout|heap out of memory|Promise resolution is still pending/i;
const ASSERTION =
  /Assertion\w*(Error|Failure)|ComparisonFailure|MultipleFailuresError|^E +(assert |Failed: )|^(Error: )?expect\(|^Error: (expected|Snapshot|promise (resolved|rejected))|XPASS\(strict\)/m;
/** No change to the project's code can define these. */
const UNDEFINED_IN_TEST = /\b(NameError|ReferenceError)\b|fixture '.*' not found/;
const MISSING_NAMES = [
  /cannot import name '(\w+)'/g,
  /No module named '([\w.]+)'/g,
  /has no attribute '(\w+)'/g,
  /unexpected keyword argument '(\w+)'/g,
  /export named '(\w+)'|Named export '(\w+)' not found|has no exported member '(\w+)'|Property '(\w+)' does not exist/g,
  /(?:Cannot find module|Failed to (?:load url|resolve import)) ['"]?([^'"\s]+?)(?:\.[cm]?[jt]sx?)?['"\s]/g,
  /\b(\w+)\)?(?:\(\.\.\.\))? is not a (?:function|constructor)/g,
  /undefined: ([\w.]+)|has no field or method (\w+)|unknown field (\w+)/g,
  /(?:cannot find \w+|no [a-z ]{1,40} named|unresolved import) `([\w:]+)`/g,
  /symbol: +\w+ (\w+)|Unresolved reference:? '?(\w+)/g,
];
const FRAME = /(?<![\w./\\@-])([\w./\\@-]+\.\w{1,6})(?::|", line )\d+/g;

export function missingNames(message: string): string[] {
  return MISSING_NAMES.flatMap((pattern) =>
    [...message.matchAll(pattern)].map((match) =>
      match
        .slice(1)
        .join('')
        .replace(/.*[./\\:]/, ''),
    ),
  );
}

function passesThroughProject(message: string, sources: string[]): boolean {
  return [...message.matchAll(FRAME)].some(([, file = '']) => {
    const name = file.replaceAll('\\', '/').replace(/^(\.\.?\/)+/, '');
    return sources.some((source) => source === name || source.endsWith(`/${name}`));
  });
}

/** Why a failure does not show the issue, in words for the tester. Nothing, if it does. */
export function whyNotReproduced(
  test: TestResult,
  {
    runner,
    issue,
    paths,
    testFiles,
  }: { runner: Runner; issue: ReportedIssue; paths: Set<string>; testFiles: string[] },
): string | undefined {
  const message = test.message ?? '';
  if (isHang(test) || RUNNER_TIMEOUT.test(message)) {
    return MENTIONS_HANG.test(issue.text) ? undefined : 'It never finishes, and the issue mentions no hang.';
  }
  const missing = missingNames(message);
  const words = new Set(issue.text.toLowerCase().split(/[^\w-]+|(?<=^|\s)-+/));
  if (issue.feature && missing.length > 0 && missing.every((name) => words.has(name.toLowerCase())))
    return undefined;

  const didLoad =
    runner === 'other'
      ? !/SyntaxError|IndentationError/.test(message)
      : !isWholeFile(test) && test.id !== COMMAND;
  if (didLoad) {
    const sources = [...paths].filter((path) => !isTestFile(path) && !testFiles.includes(path));
    if (ASSERTION.test(message) || passesThroughProject(message, sources)) return undefined;
    // These runners' tests fail by saying so, with no error of a type.
    if (runner === 'cargo' || (runner === 'go' && !/^panic:/m.test(message))) return undefined;
    if (runner === 'other' && missing.length === 0 && !UNDEFINED_IN_TEST.test(message)) return undefined;
  }
  if (UNDEFINED_IN_TEST.test(message)) return 'It uses a name that it neither defines nor imports.';
  if (missing.length > 0)
    return `It uses ${[...new Set(missing)].join(', ')}, which cannot be found. Check the name and the import.`;
  return didLoad
    ? "It fails in its own code, not at an assertion or inside the project's code."
    : 'It could not be loaded, so no test in it ran.';
}
