import { writeFileSync } from 'node:fs';
import path from 'node:path';

const BODY = 'The total of the cart is wrong when it holds several pens.\n'.repeat(25);

/** A spreadsheet's CSV and a `gh issue list --json`, each with `count` issues of 1.5 KB. Returns their paths. */
export function writeIssueFiles(folder: string, count: number) {
  const numbers = Array.from({ length: count }, (_, index) => index + 1);
  const rows = numbers.map((number) => `Report ${number},"${BODY}",P${number % 4},"bug,area-${number % 40}"`);
  const listed = numbers.map((number) => ({
    number,
    title: `Request ${number}`,
    body: BODY,
    state: 'OPEN',
    labels: [{ name: 'bug' }],
    url: `https://github.com/example/shop/issues/${number}`,
  }));
  const files = { CSV: path.join(folder, 'issues.csv'), JSON: path.join(folder, 'issues.json') };
  writeFileSync(files.CSV, ['Title,Description,Priority,Labels', ...rows].join('\n'));
  writeFileSync(files.JSON, JSON.stringify(listed));
  return files;
}
