import path from 'node:path';
import { filesContaining } from '../../checks/proof/proximity';
import { isTestFile } from '../../checks/tree';
import type { Job } from '../../domain/job/job';
import { changedPaths } from '../../git/changes';
import { listTree } from '../../git/trees';

const MOST_FILES = 20;
const PROSE = /^(docs?\/.*|[^/]+)\.(md|rst|adoc)$/i;
/** What a command's output is saved as, at the top of the repository. Tools find their settings there by name. */
const OUTPUT =
  /^(?!\.|.*(config|package|lock|biome|deno|requirements|CMake))[^/]+\.(txt|log|out|json|patch|diff)$/i;

/**
 * Whether `tree` differs from the tested one only in uncommitted notes, documents and saved output, which the job
 * has not touched and no other file names. Without this, `fix --json > result.json` would outdate its own proof.
 */
export async function differsOnlyInNotes(job: Job, tested: string, tree: string): Promise<boolean> {
  const { checkout, base, work, delivered } = job;
  const [paths, old] = await Promise.all([changedPaths(checkout, tested, tree), listTree(checkout, tested)]);
  const isNote = (file: string) =>
    !isTestFile(file) && (PROSE.test(file) || (OUTPUT.test(file) && !old.has(file)));
  if (paths.length > MOST_FILES || !paths.every(isNote)) return false;

  const touched = await Promise.all([
    changedPaths(checkout, base.commit, work.head),
    changedPaths(checkout, base.commit, delivered),
    changedPaths(checkout, base.head, 'HEAD'),
  ]);
  if (touched.flat().some((file) => paths.includes(file))) return false;
  const names = paths.flatMap((file) => [path.posix.basename(file), `*${path.posix.extname(file)}`]);
  const readers = [...(await filesContaining(checkout, tested, names)).values()].flatMap((files) => [
    ...files,
  ]);
  return readers.every((file) => PROSE.test(file) || /(^|\/)\.\w*(ignore|attributes)$/.test(file));
}
