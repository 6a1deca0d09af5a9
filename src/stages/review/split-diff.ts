import { isGenerated } from '../../codebase/generated';
import { roleOf } from '../../codebase/rank/roles';
import type { FileChange } from '../../domain/hunks/hunk';
import type { Place } from '../../domain/place';
import { patchBetween } from '../../git/changes';
import { cutMiddle, estimateTokens } from '../../models/budget';
import type { StageContext } from '../stage';

/** What the reviewer sees of the diff of a lock file or other generated file. */
const GENERATED_TOKENS = 400;

export interface DiffPart {
  changes: FileChange[];
  patch: string;
  /** The lines of the new texts that the patch shows. */
  places: Place[];
}

/** One file's patch, cut between hunks where it is too long. Each piece has the file's heading. */
function piecesOf(patch: string, room: number): string[] {
  const [heading = '', ...hunks] = patch.split(/^(?=@@ )/m);
  const pieces = [heading];
  for (const hunk of hunks) {
    const last = pieces.pop() ?? heading;
    pieces.push(
      ...(last === heading || estimateTokens(last + hunk) <= room ? [last + hunk] : [last, heading + hunk]),
    );
  }
  return pieces;
}

const placesIn = (path: string, patch: string): Place[] =>
  [...patch.matchAll(/^@@ \S+ \+(\d+)(?:,(\d+))?/gm)].map(([, start, count = '1']) => ({
    path,
    start: Number(start),
    end: Number(start) + Number(count),
  }));

/** A diff too long for one prompt is reviewed a part at a time. A generated file's is cut short instead. */
export async function splitDiff(
  { root, job }: Pick<StageContext, 'root' | 'job'>,
  changes: FileChange[],
  room: number,
): Promise<DiffPart[]> {
  const parts: DiffPart[] = [];
  for (const change of changes) {
    const { path, before } = change;
    const whole = await patchBetween(root, job.base.commit, job.work.head, { paths: [path] });
    // A short edit to vendored code may well be made by hand.
    const isByATool =
      (roleOf(path) === 'vendored' && estimateTokens(whole) > room) || isGenerated(path, before);
    const pieces = isByATool ? [`${cutMiddle(whole, GENERATED_TOKENS).trimEnd()}\n`] : piecesOf(whole, room);
    for (const patch of pieces) {
      const places = isByATool ? [] : placesIn(path, patch);
      const last = parts.at(-1);
      if (last && estimateTokens(last.patch + patch) <= room) {
        last.changes.push(change);
        last.places.push(...places);
        last.patch += patch;
      } else parts.push({ changes: [change], patch, places });
    }
  }
  return parts;
}
