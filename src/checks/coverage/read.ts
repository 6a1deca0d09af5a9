import { readdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { z } from 'zod';
import { splitLines } from '../../domain/hunks/hunk';
import { parseJson, readIfThere } from '../runners/reader';
import { inFolder } from '../tree';

export type CoverageFormat = 'python' | 'istanbul' | 'v8' | 'go';

/** For each file, the lines that ran. */
export type LinesRun = Map<string, Set<number>>;

export interface Reports {
  format: CoverageFormat;
  /** Contains the reports, at any depth. */
  folder: string;
  /** The worktree's real path, and in it the folder of the Go module. */
  root: string;
  module: string;
  /** The files of which the lines are wanted. */
  paths: ReadonlySet<string>;
}

type Note = (file: string, first: number, last?: number) => void;

const Istanbul = z.record(
  z.string(),
  z.object({
    statementMap: z.record(z.string(), z.object({ start: z.object({ line: z.int() }) })),
    s: z.record(z.string(), z.number().nullable()),
  }),
);
const V8 = z.object({
  result: z.array(z.object({ url: z.string(), functions: z.unknown() })),
  'source-map-cache': z.record(z.string(), z.unknown()).default({}),
});
const Functions = z.array(
  z.object({ ranges: z.array(z.object({ startOffset: z.int(), endOffset: z.int(), count: z.number() })) }),
);
/** Node adds a comment of about this length to a file whose types it strips. */
const LONGEST_ENDING = 400;

const within = (root: string, file: string) => path.relative(root, file).replaceAll('\\', '/');

function readPython(text: string, _: Reports, note: Note) {
  for (const [, line, file = ''] of text.matchAll(/^(\d+) (.+)$/gm)) note(file, Number(line));
}

function readIstanbul(text: string, { root }: Reports, note: Note) {
  for (const [file, { statementMap, s }] of Object.entries(Istanbul.safeParse(parseJson(text)).data ?? {}))
    for (const [id, { start }] of Object.entries(statementMap))
      if (s[id]) note(within(root, file), start.line);
}

/** V8 counts in the text that it ran, so a file that a loader has rewritten says nothing. */
async function readV8(text: string, { root, paths }: Reports, note: Note) {
  const report = V8.safeParse(parseJson(text)).data;
  for (const { url, functions } of report?.result ?? []) {
    const file = url.startsWith('file:') ? within(root, fileURLToPath(url)) : '';
    if (!paths.has(file) || report?.['source-map-cache'][url]) continue;
    const source = await readFile(path.join(root, file), 'utf8');
    const ranges = (Functions.safeParse(functions).data ?? []).flatMap((one) => one.ranges);
    const added = (ranges[0]?.endOffset ?? 0) - source.length;
    if (added < -1 || added > (file.endsWith('ts') ? LONGEST_ENDING : 0)) continue;
    const hasRun = new Uint8Array(source.length);
    const lengthOf = (range: (typeof ranges)[number]) => range.endOffset - range.startOffset;
    for (const { startOffset, endOffset, count } of ranges.sort((a, b) => lengthOf(b) - lengthOf(a)))
      hasRun.fill(Number(count > 0), startOffset, endOffset);
    let offset = 0;
    for (const [at, line] of splitLines(source).entries()) {
      if (/\S/.test(line) && hasRun[offset + line.search(/\S/)]) note(file, at + 1);
      offset += line.length;
    }
  }
}

/** Go names a file by its package's import path, which ends with its folder in the module. */
function readGo(text: string, { module, paths }: Reports, note: Note) {
  for (const [, name = '', first, last] of text.matchAll(/^(.+\.go):(\d+)\.\d+,(\d+)\.\d+ \d+ [1-9]/gm)) {
    const parts = name.split('/');
    const file = parts
      .map((_, at) => inFolder(module, parts.slice(at).join('/')))
      .find((one) => paths.has(one));
    if (file) note(file, Number(first), Number(last));
  }
}

const READERS = {
  python: { name: /lines\.txt$/, read: readPython },
  istanbul: { name: /coverage-final\.json$/, read: readIstanbul },
  v8: { name: /coverage-[\d-]+\.json$/, read: readV8 },
  go: { name: /\.out$/, read: readGo },
};

export async function readCoverage(reports: Reports): Promise<LinesRun> {
  const lines: LinesRun = new Map();
  const note: Note = (file, first, last = first) => {
    if (!reports.paths.has(file)) return;
    const own = lines.get(file) ?? new Set();
    for (let line = first; line <= last; line++) own.add(line);
    lines.set(file, own);
  };
  const { name, read } = READERS[reports.format];
  for (const file of (await readdir(reports.folder, { recursive: true })).filter((one) => name.test(one)))
    await read((await readIfThere(path.join(reports.folder, file))) ?? '', reports, note);
  return lines;
}
