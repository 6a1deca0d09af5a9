import type { Findings, Inquiry } from '../findings';

/** Files that the issue points at. */
export function matchMentions({ mentions }: Inquiry, findings: Findings): void {
  const named = new Set(mentions.filter(({ kind }) => kind === 'path').map(({ file }) => file)).size;
  for (const { file, share, kind, depth = 0 } of mentions) {
    if (kind === 'path') findings.note('pathNamed', file, share / Math.sqrt(named), 'named in the issue');
    if (kind === 'module') findings.note('moduleNamed', file, share, 'its module is named in the issue');
    if (kind === 'frame')
      findings.note('inStackTrace', file, share / Math.sqrt(1 + depth), 'named in the stack trace');
  }
}

/** What makes a file a likely place for any fix. */
export function notePriors({ corpus }: Inquiry, findings: Findings): void {
  for (const { id, length, path, firstChunk, endChunk } of corpus.reader.files) {
    findings.of('size').add(id, Math.min(1, Math.log((length + 10) / corpus.meanFileLength) / 3));
    findings.of('notSource').add(id, Number(!corpus.isSource(id)));
  }
}
