import type { SearchResult } from '../../domain/codebase';
import { UNSURE } from '../../domain/job/understanding';
import type { Diagnosis } from './diagnose';

/** Models overrate themselves, so the search weighs more; but a model that says that it is unsure is believed. */
const WEIGHT_OF_SEARCH = 0.6;
/** The model understands the user's answer, or has read the code for itself; the search only matches words. */
const WEIGHT_OF_SEARCH_ONCE_INFORMED = 0.35;
/** Up to here the search's first file is a toss-up, and agreeing with it shows nothing. */
const EVEN_CHANCE = 50;
const MODEL_UNSURE = 50;
const AGREEMENT = 10;

export function confidenceOf(
  found: SearchResult,
  { files, modelConfidence, hasRead }: Pick<Diagnosis, 'files' | 'modelConfidence' | 'hasRead'>,
  answered: boolean,
): { confidence: number; reasons: string[] } {
  const { confidence: evidence, reasons } = found.evidence;
  if (modelConfidence === undefined) return { confidence: Math.round(evidence), reasons };

  const rank = found.files.findIndex(({ path }) => path === files[0]);
  const [agreement, remark] =
    rank === 0
      ? [evidence > EVEN_CHANCE ? AGREEMENT : 0, 'The model and the search chose the same file.']
      : rank > 0 && rank < 3
        ? [0, 'The model chose one of the search’s first three files.']
        : hasRead
          ? [0, 'The model found the file by reading the code.']
          : [-AGREEMENT, 'The model and the search disagree about the file.'];
  const weight = answered || hasRead ? WEIGHT_OF_SEARCH_ONCE_INFORMED : WEIGHT_OF_SEARCH;
  const blend = weight * evidence + (1 - weight) * modelConfidence + agreement;
  return {
    confidence: Math.round(Math.max(0, Math.min(blend, modelConfidence <= MODEL_UNSURE ? UNSURE : 100))),
    reasons: [
      ...reasons,
      remark,
      `The search alone gives ${Math.round(evidence)}; the model says ${modelConfidence}.`,
    ],
  };
}
