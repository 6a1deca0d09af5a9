import type { Reported } from './reader';

const POINT = /^( *)(not ok|ok)\b *\d* *(?:- )?(.*)$/;
const DIRECTIVE = /(?:^|\s)# *(skip|todo|time=)\S*.*$/i;

export interface TapPoint extends Pick<Reported, 'status' | 'message' | 'isGroup'> {
  name: string;
  /** The tests around it, the outermost first. */
  groups: string[];
}

/** The test points of TAP, with subtests. Nothing, if the text has neither a plan nor a version. */
export function readTap(text: string): TapPoint[] | undefined {
  if (!/^(TAP version \d+|1\.\.\d+( #.*)?)\s*$/m.test(text)) return undefined;
  const points: (TapPoint & { depth: number })[] = [];
  let heading = '';
  let diagnostics: string | undefined;
  for (const line of text.split('\n')) {
    const last = points.at(-1);
    if (diagnostics !== undefined) {
      if (line.trimEnd() === `${diagnostics}...`) diagnostics = undefined;
      else if (last?.status === 'failed')
        last.message = `${last.message ?? ''}${line.slice(diagnostics.length)}\n`;
      continue;
    }
    diagnostics = /^( +)---\s*$/.exec(line)?.[1];
    // Tape and its like name a test in a comment before its assertions.
    if (line.startsWith('# ') && !line.startsWith('# Subtest')) {
      if (last?.status === 'failed' && /^# {2,}|^# \(in /.test(line))
        last.message = `${last.message ?? ''}${line.slice(2)}\n`;
      else heading = line.slice(2).trim();
    }
    const [, indent = '', result, rest = ''] = POINT.exec(line) ?? [];
    if (!result) continue;
    const name = rest.replace(DIRECTIVE, '').replace(/ \{$/, '').replaceAll('\\#', '#').trim();
    const isSkipped = /^(skip|todo)/i.test(DIRECTIVE.exec(rest)?.[1] ?? '');
    const depth = indent.length;
    // Subtests come before the point that sums them up.
    const inner = points.slice(points.findLastIndex((point) => point.depth <= depth) + 1);
    for (const point of inner) point.groups.unshift(name);
    const isGroup = inner.length > 0 && (result === 'ok' || inner.some(({ status }) => status === 'failed'));
    const status = isSkipped ? 'skipped' : result === 'ok' || isGroup ? 'passed' : 'failed';
    const groups = heading && depth === 0 && inner.length === 0 ? [heading] : [];
    points.push({ name, groups, status, depth, ...(isGroup && { isGroup }) });
  }
  return points;
}
