import { markdownTable } from '../table';
import { outcomesOf, type Outcome, type Result } from './results';
import { compilingAside, passes, ratioOf, resultsOf, rowOf, totalsOf, type Ratio, type Row } from './totals';

const seconds = (milliseconds: number | undefined) =>
  milliseconds === undefined ? '' : `${(milliseconds / 1000).toFixed(1)} s`;

function ratioText(ratio: Ratio | undefined): string {
  if (!ratio) return '';
  return ratio.atMost ? `≤ ${Math.ceil(ratio.value * 100) / 100}` : ratio.value.toFixed(2);
}

const wrongText = (outcome: Outcome | undefined) =>
  outcome && passes(outcome) ? `**${outcome.result}**` : (outcome?.result ?? '');

function cellsOf(row: Row): string[] {
  const { id, proven, withoutFix, withBreak, time } = row;
  const timed = (time ?? proven)?.outcome;
  return [
    id,
    proven?.accepted?.result === 'proven' ? 'proven once accepted' : (proven?.outcome.result ?? ''),
    wrongText(withoutFix?.outcome),
    wrongText(withBreak?.outcome),
    seconds(timed?.milliseconds),
    seconds(timed && compilingAside(timed)),
    time ? `${time.developer.stopped ? '≥ ' : ''}${seconds(time.developer.milliseconds)}` : '',
    ratioText(time && ratioOf(time)),
    String(totalsOf([row]).megabytes ?? ''),
  ];
}

function targetsOf(rows: Row[]): string[][] {
  const all = totalsOf(rows);
  const share = (count: number) => `${count} of ${all.real} (${Math.floor((100 * count) / all.real)}%)`;
  const either = all.proven + all.provenOnceAccepted;
  const line = (measure: string, measured: boolean, figure: string, target = '', met?: boolean) =>
    measured
      ? [measure, figure, target, met === undefined ? '' : met ? 'yes' : 'no']
      : [measure, 'not measured', target, ''];
  const silent = all.wrongWithoutVerdict > 0 ? `; ${all.wrongWithoutVerdict} gave no verdict` : '';
  const { ratio, longestCompilingAside: longest, megabytes } = all;
  const [real, timed] = [all.real > 0, all.timed > 0];
  return [
    line('Proven as it is', real, share(all.proven), '90%', all.proven / all.real >= 0.9),
    line('Proven only with --accept-test-changes', real, share(all.provenOnceAccepted)),
    line('Proven either way', real, share(either), '90%', either / all.real >= 0.9),
    line(
      'Falsely passed',
      all.wrong > 0,
      `${all.falselyPassed} of ${all.wrong}${silent}`,
      '0',
      all.falselyPassed + all.wrongWithoutVerdict === 0,
    ),
    line(`Median ratio, of ${all.timed} proven`, timed, ratioText(ratio), '1.5', ratio && ratio.value <= 1.5),
    line('The same, compiling aside', timed, ratioText(all.ratioCompilingAside)),
    line('Longest time', longest !== undefined, seconds(all.longest)),
    line(
      'The same, compiling aside',
      longest !== undefined,
      seconds(longest),
      '180 s',
      (longest ?? 0) <= 180_000,
    ),
    line('Peak memory', megabytes !== undefined, `${megabytes} MB`, '500 MB', (megabytes ?? 0) < 500),
    line(
      'Checkouts changed',
      rows.length > 0,
      `${all.disturbed} of ${rows.length}`,
      '0',
      all.disturbed === 0,
    ),
  ];
}

function notesOf(result: Result): string[] {
  const outcomes = outcomesOf(result);
  const last = outcomes.at(-1)!;
  const surprising =
    result.measure === 'proven'
      ? last.result !== 'proven'
      : result.measure !== 'time' && last.result !== 'failed';
  return [
    ...(surprising ? [`${last.result}. ${last.reason}`] : []),
    ...outcomes.flatMap(({ disturbed }) => disturbed.map((part) => `changed the checkout's ${part}.`)),
    ...(result.measure === 'time' ? result.developer.failed : []).map(
      (command) => `the developer's ${command} failed.`,
    ),
  ].map((note) => `- ${result.id}, ${result.measure}: ${note}`);
}

/** A row for each of the cases that has a result, the totals beside their targets, and what needs reading. */
export function report(ids: string[], results: Result[]): string {
  const rows = ids.map((id) => rowOf(id, results)).filter((row) => resultsOf(row).length > 0);
  const heading = [
    'Case',
    'Commit',
    'Without its fix',
    'With a break',
    'Time',
    'Compiling aside',
    'Developer',
    'Ratio',
    'MB',
  ];
  return [
    markdownTable([heading, ...rows.map(cellsOf)]),
    `${rows.length} of ${ids.length} cases have results.`,
    markdownTable([['Measure', 'Result', 'Target', 'Met'], ...targetsOf(rows)]),
    rows.flatMap(resultsOf).flatMap(notesOf).join('\n'),
  ]
    .join('\n\n')
    .trimEnd();
}
