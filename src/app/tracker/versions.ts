import { plain } from '../../forge/issues/words';
import type { IssueSource } from '../../store/issue-sources';

/** The file that is imported. Standard input has no location, nor have those that version 0.1.0 imported. */
export type ImportedFile = Pick<IssueSource, 'file' | 'location'>;

/** What a row is recognised by; texts as digests. */
export interface RowFingerprint {
  title?: string;
  body?: string;
  serial?: string;
  priority?: string;
  labels?: string;
  status?: string;
  comments?: string;
}

/** A shorter body, such as "See the log", may be that of many issues. */
export const MIN_DISTINCTIVE_BODY = 30;
const SHARE_OF_WORDS = 0.8;

const wordsOf = (text: string) => new Set(plain(text).match(/[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]|\w+|\S+/gu));

/** Whether one text could be an edit of the other: nearly all the words of the shorter are in the longer. */
export function areAlike(one: string, other: string): boolean {
  const [ones, others] = [wordsOf(one), wordsOf(other)];
  const shared = [...ones].filter((word) => others.has(word)).length;
  return shared > 0 && shared >= Math.min(ones.size, others.size) * SHARE_OF_WORDS;
}

/** Of the same name, and not known to be elsewhere. */
export const mayBeSameFile = (one: ImportedFile, other: ImportedFile) =>
  one.file === other.file && (!one.location || !other.location || one.location === other.location);

/**
 * The sources that came from an earlier version of the file. A name such as issues.csv says nothing, and one
 * shared title little, so the rows decide; a file in the same place needs fewer of them.
 */
export function fromEarlierVersions(
  sources: IssueSource[],
  rows: { marks: RowFingerprint; bodyLength: number }[],
  { location }: ImportedFile,
): Set<IssueSource> {
  const signs = (least: number, signOf: (marks: RowFingerprint) => string | undefined) => {
    const present = new Set(rows.filter((row) => row.bodyLength >= least).map(({ marks }) => signOf(marks)));
    present.delete(undefined);
    return ({ seen, serial }: IssueSource) => present.has(signOf({ ...seen, serial }));
  };
  const isUnchanged = signs(1, ({ title, body }) => [title, body].join());
  const weakerSigns = [
    signs(0, ({ title }) => title),
    signs(MIN_DISTINCTIVE_BODY, ({ body }) => body),
    signs(1, ({ serial, body }) => serial && [serial, body].join()),
  ];
  const files = new Map<string | undefined, IssueSource[]>();
  for (const source of sources.filter(({ file }) => file)) {
    const name = source.location ?? source.file;
    (files.get(name) ?? files.set(name, []).get(name))?.push(source);
  }
  const isEarlier = (file: IssueSource[]) => {
    const shared = file.filter((source) => weakerSigns.some((isShared) => isShared(source))).length;
    const isMost = shared * 2 > Math.min(file.length, rows.length);
    const unchanged = file.filter(isUnchanged).length;
    if (location && file[0]?.location === location) return isMost || shared > 1 || unchanged > 0;
    return (isMost && shared > 1) || unchanged > 1;
  };
  return new Set([...files.values()].filter(isEarlier).flat());
}
