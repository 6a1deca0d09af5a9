import type { Corpus } from '../corpus';
import type { Findings, SearchInput } from '../findings';
import { findMentions } from '../mentions';
import { rolesAskedFor } from '../roles';
import { Scores } from '../scores';

const NAMED = 'named in the issue';

/** Files that the issue points at. */
export function matchMentions({ corpus, query, mentions }: SearchInput, findings: Findings): void {
  const paths = new Set(mentions.filter(({ kind }) => kind === 'path').map(({ file }) => file)).size;
  for (const { file, share, kind, line, depth = 0 } of mentions) {
    if (kind === 'frame')
      findings.note('inStackTrace', file, share / Math.sqrt(1 + depth), 'named in the stack trace');
    else if (kind === 'module') findings.note('moduleNamed', file, share, 'its module is named in the issue');
    else findings.note('pathNamed', file, (share * (line ? 1.5 : 1)) / Math.sqrt(paths), NAMED);
  }
  for (const { file, share, kind } of findMentions(query.title, corpus)) {
    if (kind !== 'module') findings.note('pathInTitle', file, share, NAMED);
  }
  for (const { file, share } of findMentions(query.headline.slice(query.title.length), corpus)) {
    if (corpus.isSource(file)) findings.note('pathInTitle', file, share, 'its path matches an added keyword');
  }
}

/**
 * Holds back tests, docs and the like, unless the title names the file or its kind, or has words that the
 * file holds and no source does.
 */
export function noteRoles({ corpus, lexicon, query }: SearchInput, findings: Findings): void {
  const askedFor = rolesAskedFor(query.title);
  const foreignWords = new Scores(corpus.roles.length);
  const known = [...query.terms.title.keys()]
    .map((term) => lexicon.entry(term).files.ids)
    .filter((files) => files.length > 0);
  for (const files of known.filter((holders) => !holders.some(corpus.isSource))) {
    for (const file of files) foreignWords.add(file, 1 / known.length);
  }
  corpus.roles.forEach((role, file) => {
    if (role === 'source') return;
    const wanted = Math.max(
      askedFor.has(role) ? 0.8 : 0,
      findings.of('pathInTitle').get(file),
      findings.of('definesTitleName').get(file),
      foreignWords.get(file) >= 0.5 ? 1 : 0,
    );
    findings.of('notSource').add(file, 1 - wanted);
  });
}

const LONG_FUNCTION = 200;

/** Whatever the issue, fixes land in logic rather than declarations, and most of all in long functions. */
export function noteShapes(corpus: Corpus, findings: Findings): void {
  const { files, chunks } = corpus.reader;
  const [size, logic, longest] = [findings.of('size'), findings.of('logic'), findings.of('longFunction')];
  for (const { file, kind, length, wholeStart, wholeEnd } of chunks) {
    if (kind !== 'function' || wholeEnd === wholeStart) continue;
    logic.add(file, length / ((files[file]?.length ?? 0) + 1));
    longest.raise(file, Math.min(LONG_FUNCTION, wholeEnd - wholeStart));
  }
  longest.map((lines) => Math.log(1 + lines / 10) / 3);
  // A large file gathers more of every other signal by chance; its weight comes out negative to offset that.
  for (const { id, length } of files)
    size.add(id, Math.min(1, Math.max(0, Math.log((length + 10) / corpus.meanFileLength) / 3)));
}
