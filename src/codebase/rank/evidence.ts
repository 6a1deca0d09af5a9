import type { SearchResult } from '../../domain/codebase';
import type { Hint } from '../../domain/issues/issue';
import type { RankedFile } from './rank-files';
import type { Gathered } from './gather';
import { softmax, sum, weigh, type Signals } from './scores';
import { WEIGHTS, type EvidenceSignal } from './weights';

// The fitted curve reads only how far the best files lead, and in a small repository some file always leads.
// So what the issue says bounds it from both sides.
const WHEN_SINGLED_OUT = 85;
const WHEN_AMBIGUOUS = 50;
const WHEN_UNMATCHED = 15;

const logOdds = (chance: number) => Math.log((chance + 0.01) / (1.01 - chance));

/** From the scores of the best files, best first. */
export function evidenceSignals(scores: number[]): Signals<EvidenceSignal> {
  const chances = softmax(scores);
  return { base: 1, leader: logOdds(chances[0] ?? 0), firstThree: logOdds(sum(chances.slice(0, 3))) };
}

/** What the issue itself says of a file. */
export type Support =
  | { kind: 'singled out'; reason: string }
  | { kind: 'ambiguous'; reason: string }
  | { kind: 'unmatched'; reason: string }
  | { kind: 'matched' };

export function confidenceOf(
  scores: number[],
  support: Support['kind'],
  weights: Signals<EvidenceSignal>,
): number {
  const fitted = Math.round(100 / (1 + Math.exp(-weigh(evidenceSignals(scores), weights))));
  if (support === 'singled out') return Math.max(fitted, WHEN_SINGLED_OUT);
  if (support === 'ambiguous') return Math.min(fitted, WHEN_AMBIGUOUS);
  return support === 'unmatched' ? Math.min(fitted, WHEN_UNMATCHED) : fitted;
}

export function weighEvidence(
  gathered: Gathered,
  ranked: RankedFile[],
  hints: Hint[],
  pinned: string[],
): SearchResult['evidence'] {
  if (pinned.length > 0) return { confidence: 95, reasons: [`You pinned ${pinned.join(', ')}.`] };
  const [leader] = ranked;
  if (!leader) return { confidence: 0, reasons: ['There are no files to search.'] };
  const support: Support = hints.some(({ kind, path }) => kind === 'selection' && path === leader.path)
    ? { kind: 'singled out', reason: `The selection is in ${leader.path}.` }
    : supportFor(
        gathered,
        leader.file,
        ranked.map(({ file }) => file),
      );
  const scores = ranked.map(({ score }) => score);
  const close = scores.filter((score) => score > leader.score - 1.5).length;
  const lead =
    close === 1
      ? `${leader.path} matches clearly better than any other file.`
      : `${close} files match about equally well.`;
  const reasons = support.kind === 'matched' ? [lead] : [support.reason];
  return { confidence: confidenceOf(scores, support.kind, WEIGHTS.evidence), reasons };
}

export function supportFor({ input, findings, clues }: Gathered, file: number, others: number[]): Support {
  const { corpus, lexicon, query, mentions } = input;
  const path = corpus.pathOf(file);
  const pointedAt = mentions.filter(({ kind, depth = 0 }) => kind !== 'module' && depth === 0);
  if (pointedAt.length > 0 && pointedAt.every((mention) => mention.file === file)) {
    return { kind: 'singled out', reason: `The issue points at ${path}.` };
  }

  const terms = [...query.allTerms.keys()];
  const inPath = (holder: number, term: string) => corpus.facts[holder]?.nameTerms.includes(term) ?? false;
  const has = (holder: number, term: string) =>
    inPath(holder, term) || lexicon.entry(term).files.ids.includes(holder);
  const shared = terms.filter((term) => has(file, term));
  if (shared.length === 0)
    return { kind: 'unmatched', reason: 'No word of the issue occurs in the best files.' };
  const rivals = others.filter(
    (other) =>
      other !== file &&
      (corpus.isSource(other) || corpus.roles[other] === corpus.roles[file]) &&
      shared.every((term) => has(other, term)),
  );

  // A plain word may be a function's name by chance, unless its only other uses are that function's callers.
  const importers = new Set(corpus.reader.importersOf(file).map(({ from }) => from));
  const unrivalled = rivals.every((rival) => importers.has(rival));
  const named = clues.named.filter(
    (found) =>
      found.share === 1 &&
      found.kind !== 'other' &&
      (found.asCode ? found.inTitle || found.inProse : unrivalled && found.inTitle && shared.length <= 3),
  );
  const own = named.find(
    (found) => found.file === file && (found.inTitle || named.every((other) => other.file === file)),
  );
  if (own)
    return { kind: 'singled out', reason: `The issue names \`${own.name}\`, which only ${path} defines.` };
  if (rivals.length > 0 && shared.length <= 3 && findings.of('quoted').get(file) === 0) {
    return {
      kind: 'ambiguous',
      reason: `Nothing in the issue tells ${path} from ${rivals.slice(0, 3).map(corpus.pathOf).join(', ')}.`,
    };
  }
  return { kind: 'matched' };
}
