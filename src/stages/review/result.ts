import { PASSED, type Note } from '../../domain/job/outcome';
import type { Sources } from '../prompts/sources';
import type { StageResult } from '../stage';

export interface GivenNote {
  path?: string;
  line?: number | null;
  text: string;
}

/** A note keeps its place only if that file exists. */
export const placeNotes = (sources: Sources, notes: GivenNote[]): Note[] =>
  notes.map(({ path = '', line, text }) => {
    const real = sources.resolve(path);
    return { from: 'reviewer', text, ...(real && { path: real }), ...(real && line && line > 0 && { line }) };
  });

const MAX_SUMMARIES = 3;

/** Of a diff that was read in many parts, only a few summaries are worth reading: first those of parts with notes. */
export function summaryOf(reviews: { summary: string; notes: Note[] }[]): string {
  const ordered = reviews.toSorted((a, b) => Number(b.notes.length > 0) - Number(a.notes.length > 0));
  const shown = [...new Set(ordered.map(({ summary }) => summary))].slice(0, MAX_SUMMARIES);
  const extent = shown.length < reviews.length ? [`The diff was read in ${reviews.length} parts.`] : [];
  return [...extent, ...shown].join(' ');
}

/** Any note asks for changes, one that code found too, even if the reviewer came to no verdict. */
export function reviewed({
  summary,
  notes,
  undecided,
}: {
  summary: string;
  notes: Note[];
  undecided?: boolean;
}): StageResult<'candidate'> {
  if (notes.length > 0) {
    const said = undecided ? 'The change removes code that is still in use.' : summary;
    return {
      outcome: { kind: 'changes-requested', notes },
      work: { notes, review: { verdict: 'changes-requested', summary: said } },
    };
  }
  return {
    outcome: undecided ? { kind: 'inconclusive', reason: summary } : PASSED,
    work: { notes, review: { verdict: undecided ? 'inconclusive' : 'passed', summary } },
  };
}
