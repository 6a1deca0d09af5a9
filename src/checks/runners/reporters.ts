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

const chosen = JSON.parse(fs.readFileSync(path.join(__dirname, 'chosen.json'), 'utf8'));

// Mocha adds the files of its settings to those that it is given, and its settings may stop it at a failure.
function prepare(suite) {
  suite._bail = false;
  suite.suites.forEach(prepare);
  if (!chosen || !suite.root) return;
  const isChosen = (one) => !one.file || chosen.includes(path.resolve(one.file));
  if (!suite.suites.concat(suite.tests).some(isChosen)) return;
  suite.suites = suite.suites.filter(isChosen);
  suite.tests = suite.tests.filter(isChosen);
}

module.exports = function (runner) {
  prepare(runner.suite);
  const record = (status) => (test, error) => {
    const values = error && 'expected' in Object(error) ? JSON.stringify({ expected: error.expected, actual: error.actual }, safely()) : '';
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

/** Versions before 3 call none of this, and give their results only at the end. */
export const VITEST_REPORTER = String.raw`
import { appendFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

const report = path.join(path.dirname(fileURLToPath(import.meta.url)), 'report.jsonl');

export default class {
  onTestModuleEnd(module) {
    for (const test of module.children.allTests()) {
      const { state, errors } = test.result();
      const message = errors?.map((error) => error.stack || error.message).join('\n');
      const status = state === 'passed' || state === 'failed' ? state : 'skipped';
      if (state !== 'pending')
        appendFileSync(report, JSON.stringify({ path: module.moduleId, name: test.fullName, status, message }) + '\n');
    }
  }
}
`;

export const JEST_REPORTER = String.raw`
const fs = require('fs');
const report = require('path').join(__dirname, 'report.jsonl');

module.exports = class {
  onTestResult(_test, file) {
    for (const test of file.testResults) {
      const result = {
        path: file.testFilePath,
        name: test.ancestorTitles.concat([test.title]).map(String).filter(Boolean).join(' > '),
        status: test.status === 'passed' || test.status === 'failed' ? test.status : 'skipped',
        message: test.failureMessages.join('\n'),
      };
      fs.appendFileSync(report, JSON.stringify(result) + '\n');
    }
  }
};
`;

/** Only newer versions of Jasmine name a spec's file, so that is taken from the stack when the spec is declared. */
export const JASMINE_HELPER = String.raw`
const fs = require('fs');
const path = require('path');
const url = require('url');
const report = path.join(__dirname, 'report.jsonl');
const files = new Map();

function declaringFile() {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Object.assign(Error, { prepareStackTrace: (_error, frames) => frames, stackTraceLimit: 100 });
  const names = new Error().stack.map((frame) => frame.getFileName() || '');
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  return names
    .map((name) => (name.startsWith('file:') ? url.fileURLToPath(name) : name))
    .filter((name) => path.isAbsolute(name) && !name.includes('node_modules') && name !== __filename)
    .pop();
}

for (const name of ['describe', 'xdescribe', 'fdescribe', 'it', 'xit', 'fit']) {
  const declare = global[name];
  global[name] = function () {
    const declared = declare.apply(this, arguments);
    if (declared) files.set(declared.id, declaringFile());
    return declared;
  };
}

function record(result, status) {
  const message = (result.failedExpectations || [])
    .map((one) => (one.matcherName ? 'AssertionError: ' : '') + one.message + '\n' + (one.stack || ''))
    .join('\n');
  const line = { path: files.get(result.id) || result.filename, name: result.fullName, status, message };
  fs.appendFileSync(report, JSON.stringify(line) + '\n');
}

jasmine.getEnv().addReporter({
  jasmineStarted: () => fs.writeFileSync(report, ''),
  specDone: (spec) => record(spec, spec.status === 'passed' || spec.status === 'failed' ? spec.status : 'skipped'),
  suiteDone(suite) {
    if ((suite.failedExpectations || []).length > 0) record(suite, 'failed');
  },
});
`;
