import { z } from 'zod';
import type { IssueFile } from '../domain/issues/incoming';
import { badInput, problemOf } from '../domain/problem';
import { mapInBatches } from '../platform/batches';
import { incomingOf, IssueJson } from '../forge/issues/shape';

const REMEDY = 'Export it with: gh issue list --json number,title,body,labels,state,url,comments';

const List = z.array(z.unknown());
const Items = z.union([
  List.transform((pages) => pages.flat()),
  z.object({ issues: List }).transform(({ issues }) => issues),
  z.object({ items: List }).transform(({ items }) => items),
  z.unknown().transform((one) => [one]),
]);

/** One document, or one a line as `--jq '.[]'` prints them. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    if (!/^\s*\{/.test(text)) throw error;
    const lines = text.split('\n').filter((line) => line.trim());
    if (!lines.every((line) => /^\{.*\}$/.test(line.trim()))) throw error;
    return lines.map((line): unknown => JSON.parse(line));
  }
}

export async function readJson(name: string, text: string): Promise<IssueFile> {
  let document: unknown;
  try {
    document = parseJson(text);
  } catch (error) {
    throw badInput(`${name} is not valid JSON (${problemOf(error).message}). ${REMEDY}`);
  }
  const all = await mapInBatches(Items.parse(document), (item, index) => {
    const { data, error } = IssueJson.safeParse(item);
    if (data) return data.pull_request ? undefined : incomingOf(data);
    const field = error.issues[0]?.path[0] ?? 'title';
    throw badInput(`Entry ${index + 1} of ${name} has no usable "${String(field)}". ${REMEDY}`);
  });
  const issues = all.filter((issue) => issue !== undefined);
  const pulls = all.length - issues.length;
  return { issues, warnings: pulls > 0 ? [`Pull requests were skipped: ${pulls}.`] : [] };
}
