import type { Tool } from '../../agent/tool';
import { commitFiles } from '../../agent/tools/files';
import { lookupTools } from '../../agent/tools/lookup';
import type { Reader } from '../../agent/tools/read';
import { runTool } from '../../agent/tools/run';
import { commandsToAllow } from '../../checks/detect';
import type { CheckSet } from '../../domain/proof/checks';
import type { StageContext } from '../stage';
import { checksFor } from '../testing/proving';

type Context = Pick<StageContext, 'root' | 'codebase' | 'provers' | 'foundSandbox' | 'isAllowed' | 'model'>;

/**
 * The tools of a step that comes before any approval. It reads a commit. It may run commands only where nobody need
 * be asked: in a sandbox, once those of the project for `paths` are allowed.
 */
export function readingTools(
  context: Context,
  {
    commit,
    checks,
    paths,
    ...reader
  }: { commit: string; checks: CheckSet | undefined; paths: string[] } & Pick<Reader, 'numbered' | 'onShown'>,
): Tool[] {
  const { root, codebase, provers, foundSandbox, isAllowed, model } = context;
  const looking = lookupTools({ ...reader, codebase, files: commitFiles(root, commit) }, model.profile);
  const commands = checks ? commandsToAllow(checks, paths) : [];
  if (!checks || !foundSandbox.sandbox || commands.length === 0 || !commands.every(isAllowed)) return looking;
  const setting = { checks: checksFor(checks, paths), ...foundSandbox };
  const run = async (command: string) => ({
    run: await provers.inScratch('model', setting, (prover) =>
      prover.runModelCommand({ command, commit, since: commit }),
    ),
  });
  return [...looking, runTool({ keepsChanges: false, run })];
}
