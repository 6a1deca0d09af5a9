import { PASSED, type Note } from '../../domain/outcome';
import type { Sources } from '../shared/sources';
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

/** Any note asks for changes, one that code found too, even if the reviewer came to no verdict. */
export function reviewed({
  summary,
  notes,
  undecided,
}: {
  summary: string;
  notes: Note[];
  undecided?: boolean;
}): StageResult<'review' | 'notes'> {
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
