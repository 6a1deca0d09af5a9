import { Readable } from 'node:stream';
import { setImmediate as letOthersRun } from 'node:timers/promises';
import { badInput } from '../domain/problem';
import { columnsOf, likenessOf, type Columns } from './columns';

const SEPARATORS = [',', '\t', ';', '|'];
/** The header is looked for in this many rows, below any title, and this many characters. */
const TOP_ROWS = 30;
const TOP_CHARACTERS = 200_000;
/** Stands in for the separator of a sheet with one column, whose commas are text. */
const NO_SEPARATOR = '\0';

const CHUNK_BYTES = 100_000;

export interface Header {
  separator: string;
  /** Counted from 0. */
  row: number;
  cells: string[];
  columns: Columns;
}

/** In pieces, so that the editor stays responsive while a large sheet is parsed. */
async function* piecesOf(text: string) {
  const bytes = Buffer.from(text);
  for (let start = 0; start < bytes.length; start += CHUNK_BYTES) {
    yield bytes.subarray(start, start + CHUNK_BYTES);
    await letOthersRun();
  }
}

async function split(text: string, delimiter: string, options: object): Promise<string[][]> {
  const { parse } = await import('csv-parse');
  const parser = parse({
    delimiter,
    record_delimiter: '\n',
    relax_column_count: true,
    ltrim: true,
    ...options,
  });
  return (await Readable.from(piecesOf(text)).pipe(parser).toArray()) as string[][];
}

const widthOf = (cells: string[]) => cells.filter((cell) => cell.trim()).length;

/** Under a header that is not understood, a row with one cell such as "bug" must not pass for the header. */
function isData({ cells, columns, row }: Header, rows: string[][]): boolean {
  const width = Math.max(widthOf(cells), 2);
  return likenessOf(cells, columns) <= 1 && rows.slice(0, row).some((above) => widthOf(above) >= width);
}

/** The row and separator that look most like a header. Excel's `sep=` line is just a row above it. */
export async function findHeader(text: string): Promise<Header | undefined> {
  const top = text.slice(0, TOP_CHARACTERS);
  const lenient = { relax_quotes: true, skip_records_with_error: true, to: TOP_ROWS };
  const headers: Header[] = [];
  for (const separator of SEPARATORS) {
    const rows = await split(top, separator, lenient);
    const possible = rows.map((cells, row) => ({ separator, row, cells, columns: columnsOf(cells) }));
    headers.push(...possible.filter((header) => !isData(header, rows)));
  }
  const [best] = headers
    .filter(({ columns }) => columns.known > 0)
    .sort(
      (a, b) =>
        likenessOf(b.cells, b.columns) - likenessOf(a.cells, a.columns) ||
        b.cells.length - a.cells.length ||
        a.row - b.row,
    );
  return best?.cells.length === 1 ? { ...best, separator: NO_SEPARATOR } : best;
}

/** Every row, empty ones too, so that their numbers are those that a spreadsheet shows. */
export async function readRows(name: string, text: string, { separator }: Header): Promise<string[][]> {
  try {
    return await split(text, separator, { rtrim: true });
  } catch (error) {
    // People type `5" screen` with no escape. That is harmless, unless a stray quote swallows later rows.
    const rows = await split(text, separator, { relax_quotes: true }).catch(() => undefined);
    const swallows = (cell: string) => cell.startsWith('"') && cell.includes('\n');
    if (rows && !rows.some((row) => row.some(swallows))) return rows;
    const row = rows
      ? rows.findIndex((cells) => cells.some(swallows))
      : (error as { records: number }).records;
    throw badInput(
      `Row ${row + 1} of ${name} has a quotation mark that is not closed. Close it, and write "" for one inside a cell.`,
    );
  }
}
