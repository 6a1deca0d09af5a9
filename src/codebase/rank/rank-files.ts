import type { Hint } from '../../domain/issues/issue';
import type { Findings } from './findings';
import type { Gathered } from './gather';
import { Scores, type Signals } from './scores';
import { FILE_SIGNALS, WEIGHTS, type FileSignal } from './weights';

export interface RankedFile {
  file: number;
  path: string;
  score: number;
  reasons: string[];
}

// The benchmark has no hints, so these are set by judgement: the open file breaks a tie, a selection leads.
const HINTS = {
  file: { bonus: 1.5, reason: 'open in the editor' },
  diagnostic: { bonus: 1.5, reason: 'has a reported problem' },
  selection: { bonus: 5, reason: 'contains the selection' },
};

export const signalsOf = (findings: Findings, file: number) =>
  Object.fromEntries(
    FILE_SIGNALS.map((signal) => [signal, findings.of(signal).get(file)]),
  ) as Signals<FileSignal>;

/** The best files, best first. */
export function rankFiles(gathered: Gathered, hints: Hint[], dropped: string[], count: number): RankedFile[] {
  const { corpus } = gathered.input;
  const { files } = corpus.reader;
  const scores = new Scores(files.length);
  for (const signal of FILE_SIGNALS) scores.addAll(gathered.findings.of(signal), WEIGHTS.files[signal]);
  const hintsOn = (path: string) => [
    ...new Set(hints.filter((hint) => hint.path === path).map(({ kind }) => HINTS[kind])),
  ];
  for (const path of new Set(hints.map((hint) => hint.path))) {
    const file = corpus.reader.file(path);
    if (file) for (const { bonus } of hintsOn(path)) scores.add(file.id, bonus);
  }
  const unwanted = new Set(dropped);
  return files
    .filter(({ path, lines }) => lines > 0 && !unwanted.has(path))
    .sort((a, b) => scores.get(b.id) - scores.get(a.id))
    .slice(0, count)
    .map(({ id, path }) => ({
      file: id,
      path,
      score: scores.get(id),
      reasons: hintsOn(path).map(({ reason }) => reason),
    }));
}
