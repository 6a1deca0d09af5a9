// These run inside the project's test runner and write one result a line, as JSON.

/** Node's own JUnit reporter names no files and counts an empty file as a passing test. */
export const NODE_REPORTER = String.raw`
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { inspect } from 'node:util';

export default async function* report(events) {
  const names = [];
  const errorOutput = new Map();
  for await (const { type, data } of events) {
    const file = data?.file && path.resolve(data.file.startsWith('file:') ? fileURLToPath(data.file) : data.file);
    if (type === 'test:stderr') errorOutput.set(file, ((errorOutput.get(file) ?? '') + data.message).slice(-8000));
    if (type === 'test:start') names[data.nesting] = data.name;
    if (type !== 'test:pass' && type !== 'test:fail') continue;

    const { error, type: kind } = data.details;
    const isFile = path.resolve(data.name) === file;
    if (error ? error.failureType === 'subtestsFailed' : isFile || kind === 'suite') continue;
    const cause = error?.cause ?? error;
    yield JSON.stringify({
      path: file,
      name: isFile ? undefined : [...names.slice(0, data.nesting), data.name].join(' > '),
      status: data.skip || data.todo ? 'skipped' : error ? 'failed' : 'passed',
      message: error && ((isFile && errorOutput.get(file)) || cause.stack || inspect(cause)),
    }) + '\n';
  }
}
`;

/** Only newer versions of Mocha can write their JSON report to a file, and then they print nothing. */
export const MOCHA_REPORTER = String.raw`
const fs = require('fs');
const path = require('path');
const report = path.join(__dirname, 'report.jsonl');

module.exports = function (runner) {
  const record = (status) => (test, error) => {
    const values = error && 'expected' in error ? JSON.stringify({ expected: error.expected, actual: error.actual }, safely()) : '';
    const message = error && (error.stack || String(error)) + '\n' + values;
    console.log(status + ': ' + test.fullTitle() + (message ? '\n' + message : ''));
    const result = { path: test.file || (test.parent || {}).file, name: test.fullTitle(), status, message };
    fs.appendFileSync(report, JSON.stringify(result) + '\n');
  };
  fs.writeFileSync(report, '');
  runner.on('pass', record('passed')).on('fail', record('failed')).on('pending', record('skipped'));
};

function safely(seen = new Set()) {
  return (key, value) => {
    if (typeof value === 'bigint') return String(value);
    if (typeof value !== 'object' || value === null) return value;
    return seen.has(value) ? '[seen]' : seen.add(value) && value;
  };
}
`;
