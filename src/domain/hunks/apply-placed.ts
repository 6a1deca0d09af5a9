import { applyHunks, type FileChange, type Hunk } from './hunk';
import { documentLines, placeHunks, restoreEndings } from './placement';

export interface Applied {
  /** Absent if the file is. */
  text: string | undefined;
  /** The hunks that were put in, and those that could not be. One that was there already is in neither. */
  added: Hunk[];
  conflicts: Hunk[];
}

/** What accepting the `wanted` hunks in the editor would make of a file. `accepted` contains hunk ids. */
export function applyPlaced(
  change: FileChange,
  text: string | undefined,
  wanted: Hunk[],
  accepted: ReadonlySet<string>,
): Applied {
  const { action, before, after, hunks } = change;
  const earlier = hunks.filter(({ id }) => accepted.has(id));
  if (action === 'change' && text === applyHunks(before, earlier))
    return { text: applyHunks(before, [...earlier, ...wanted]), added: wanted, conflicts: [] };

  const placed = placeHunks(change, text, accepted).filter(({ hunk }) => wanted.includes(hunk));
  const open = placed.filter(({ state }) => state === 'open');
  const outcome = {
    added: open.map(({ hunk }) => hunk),
    conflicts: placed.filter(({ state }) => state === 'conflict').map(({ hunk }) => hunk),
  };
  if (open.length === 0) return { text, ...outcome };
  if (action !== 'change' || text === undefined)
    return { text: action === 'delete' ? undefined : after, ...outcome };

  const lines = documentLines(text);
  for (const { start, end, added } of open.toReversed()) lines.splice(start, end - start, ...added);
  const mark = text.startsWith('\ufeff') ? '\ufeff' : '';
  return { text: restoreEndings(text, mark + lines.join(text.includes('\r\n') ? '\r\n' : '\n')), ...outcome };
}
