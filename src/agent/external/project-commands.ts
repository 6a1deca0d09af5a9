import path from 'node:path';
import { z } from 'zod';
import { stepsOf } from '../../checks/detect/scripts';
import { parseJson, readIfThere } from '../../checks/runners/reader';
import { commandLabel } from '../../checks/suites';
import { isTestFile } from '../../checks/tree';
import { cleanPath } from '../../domain/paths';

const Manifest = z.object({ scripts: z.record(z.string(), z.string()) }).catch({ scripts: {} });

const CHANGES_FOLDER = /^cd (?:"([^"$`]+)"|'([^']+)'|([\w./:-]+)) *&& */;
const SHORTENS_OUTPUT = /( 2>&1)?( \| (head|tail) -(n )?\d+)?$/;
const LAUNCHER = /^(npx|bunx|pnpm exec|python3? -m) /;
const SCRIPT_CALL = /^(npm|pnpm|yarn|bun(?= run )) (?:run )?(\w[\w:.-]*)(?: --)?$/;

/** A runner may be given single test files. */
function withoutTestFiles(line: string): string {
  const isTest = (word: string) => /^[\w.][\w./-]*$/.test(word) && cleanPath(word) && isTestFile(word);
  const words = line.split(' ');
  return words.slice(0, words.findLastIndex((word) => !isTest(word)) + 1).join(' ');
}

/**
 * Whether a command does only what the user has allowed. They were shown what a package's scripts expand to, and an
 * agent writes what a person would type, such as `npm test`.
 */
export async function isProjectCommand(
  { command, cwd = '' }: { command: string; cwd?: string | undefined },
  worktree: string,
  isAllowed: (command: string) => boolean,
): Promise<boolean> {
  const [changesFolder = '', ...into] = CHANGES_FOLDER.exec(command.trim()) ?? [];
  const relative = path.relative(worktree, path.resolve(worktree, cwd, into.join('')));
  const folder = relative && cleanPath(relative);
  if (folder === undefined) return false;
  const isAllowedHere = (line: string) => {
    const bare = line.replace(LAUNCHER, '');
    return [line, bare, `python -m ${bare}`].some((one) => isAllowed(commandLabel(folder, one)));
  };

  const typed = command.trim().slice(changesFolder.length).replace(SHORTENS_OUTPUT, '');
  const line = withoutTestFiles(typed);
  if (isAllowedHere(typed) || isAllowedHere(line)) return true;
  const [, manager, name] = SCRIPT_CALL.exec(line) ?? [];
  // A package manager's own commands win over a script of the same name.
  if (!manager || !name || (name !== 'test' && !line.includes(' run '))) return false;
  if (isAllowedHere(`${manager} run ${name}`)) return true;
  const { scripts } = Manifest.parse(
    parseJson(await readIfThere(path.join(worktree, folder, 'package.json'))),
  );
  const called = [name, `post${name}`].filter((one) => Object.hasOwn(scripts, one));
  const steps = called.flatMap((one) => stepsOf(`npm run ${one}`, scripts));
  return steps.length > 0 && steps.every((step) => isAllowedHere(step.line));
}
