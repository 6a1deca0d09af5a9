import type { ParametersOf } from '../../protocol/panel';
import { placeFiles, type ProvenRange } from '../proofs/lines';
import { versionOf } from '../stacks/diffs';
import type { Visit } from './presenter';

/** Opens a line of the proven tree: in the user's file if that holds it, else as it was proven. */
export async function openProvenLine(
  visit: Visit,
  { base, tree }: Omit<ProvenRange, 'project'>,
  { path, start = 1 }: ParametersOf<'openProven'>,
): Promise<void> {
  const { project, host } = visit;
  const line = (await placeFiles(host.projects, { project, base, tree }, [path])).get(path)?.lineOf(start);
  await (line
    ? visit.open({ path, start: line })
    : visit.openBeside(versionOf(host.projects, project, tree, path), start));
}
