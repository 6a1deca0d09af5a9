import type { SearchResult } from '../../../src/domain/codebase';
import { cutFiles, type CutFile } from '../../../src/codebase/context/context';
import { rankFiles, signalsOf } from '../../../src/codebase/rank/rank-files';
import { supportFor, type Support } from '../../../src/codebase/rank/evidence';
import { gather } from '../../../src/codebase/rank/gather';
import type { Signals } from '../../../src/codebase/rank/scores';
import { MAX_RANKED_FILES, search } from '../../../src/codebase/rank/search';
import { FILE_SIGNALS, type FileSignal } from '../../../src/codebase/rank/weights';
import type { IndexReader } from '../../../src/codebase/reader';
import { cleanReport } from '../../../src/stages/intake/clean';
import type { Case } from './cases';

/** All that one search saw, so that it can be weighed again without an index. */
export interface Recording {
  pool: { path: string; signals: Signals<FileSignal>; support: Support['kind'] | undefined }[];
  cut: CutFile[];
  /** What the product answered. */
  answer: SearchResult;
}

export interface RecordedCase extends Case {
  recordings: { issue: Recording; title: Recording };
}

const POOL = 100;
const BEST_OF_EACH_SIGNAL = 5;
const FILES_CUT = 15;

export async function recordCase(reader: IndexReader, one: Case): Promise<RecordedCase> {
  const title = one.issue.trim().split('\n', 1)[0]!;
  return {
    ...one,
    recordings: { issue: await record(reader, one.issue, one), title: await record(reader, title, one) },
  };
}

async function record(reader: IndexReader, report: string, { files }: Case): Promise<Recording> {
  const { text } = cleanReport(report);
  const gathered = await gather(reader, text, []);
  const ranked = rankFiles(gathered, [], [], POOL).map(({ file }) => file);
  // Other weights would lift other files.
  const pool = new Set([
    ...ranked,
    ...FILE_SIGNALS.flatMap((signal) => gathered.findings.of(signal).best(BEST_OF_EACH_SIGNAL)),
  ]);
  const { pathOf } = gathered.input.corpus;
  const answer = await search(reader, { text });
  return {
    pool: [...pool].map((file, index) => ({
      path: pathOf(file),
      signals: signalsOf(gathered.findings, file),
      support:
        index < FILES_CUT ? supportFor(gathered, file, ranked.slice(0, MAX_RANKED_FILES)).kind : undefined,
    })),
    // The fix's files are cut to fit the passage weights on; a context draws on them only if they rank.
    cut: await cutFiles(gathered, [...new Set([...ranked.slice(0, FILES_CUT).map(pathOf), ...files])]),
    answer,
  };
}
