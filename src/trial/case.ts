/** Files by path: their text, or the commit of the case's repository to take them from. */
export type FileSources = Record<string, { text: string } | { commit: string }>;

/** Which of the judging tests must pass. */
export type RequiredTests =
  | { kind: 'all' }
  /** These, and those that pass on the base. */
  | { kind: 'named'; names: string[] }
  /** Those that pass on this commit, which contains the real fix. */
  | { kind: 'as-fixed'; commit: string };

/** One issue of a trial, and how its result is judged. */
export interface Case {
  id: string;
  /** The repository that it comes from, which is only ever read. */
  source: string;
  base: string;
  /** Globs of the only files to keep; `!` excludes. Empty keeps all. */
  keep: string[];
  add: FileSources;
  issue: string;
  /** Laid over the result. The pipeline never sees them. */
  judge: FileSources;
  standard: RequiredTests;
  /** The source files that the real fix changed, where that is known. */
  fixedFiles: string[];
}

export const filesAt = (commit: string, paths: string[]): FileSources =>
  Object.fromEntries(paths.map((path) => [path, { commit }]));
