import path from 'node:path';
import { valuesOf } from '../detect/words';
import { readLines, writeReporter } from './lines';
import { NO_SUCH_TEST, without, type TestRunner } from './reader';

/** Starts `unittest` or Django's `manage.py` as Python would, with each result also written as a line. */
const STARTER = String.raw`
import json, os, re, runpy, sys, traceback, unittest

report = open(os.path.join(os.path.dirname(__file__), "report.jsonl"), "a", buffering=1)


def file_of(module):
    loaded = getattr(sys.modules.get(module), "__file__", None)
    places = [os.path.join(top, *module.split(".")) + ".py" for top in sys.path]
    return loaded or next((place for place in places if os.path.exists(place)), None)


def write(test, status, error=None):
    case = getattr(test, "test_case", test)
    module, name = type(case).__module__, test.id()
    if module == "unittest.loader":
        module, name = case._testMethodName, None
    elif module == "unittest.suite":
        owner = name[name.index("(") + 1 : -1]
        module = owner if owner in sys.modules else owner.rpartition(".")[0]
    elif name.startswith(module + "."):
        name = name[len(module) + 1 :]
    message = "".join(traceback.format_exception(*error)) if error else None
    path = file_of(module)
    if name is None and message and "." not in module:
        # Of a module that was asked for and cannot be imported, only the last part of its name is given.
        frames = re.findall(r'File "(.+)", line', message)
        path = next((one for one in frames if os.path.basename(one) == module + ".py"), path)
    line = {"path": path, "name": name, "status": status, "message": message}
    report.write(json.dumps({key: value for key, value in line.items() if value}) + "\n")


def also(method, record):
    original = getattr(unittest.TestResult, method)

    def both(self, *values):
        record(*values)
        return original(self, *values)

    setattr(unittest.TestResult, method, both)


also("addSuccess", lambda test: write(test, "passed"))
also("addFailure", lambda test, error: write(test, "failed", error))
also("addError", lambda test, error: write(test, "failed", error))
also("addSkip", lambda test, reason: write(test, "skipped"))
also("addExpectedFailure", lambda test, error: write(test, "skipped"))
also("addUnexpectedSuccess", lambda test: write(test, "failed"))
also("addSubTest", lambda test, part, error: write(part, "failed" if error else "passed", error))

top, *words = sys.argv[1:]
sys.path[0] = os.path.abspath(top)
sys.path.insert(1, os.getcwd())
if words[0] == "-m":
    sys.argv = words[1:]
    runpy.run_module("unittest", run_name="__main__", alter_sys=True)
else:
    sys.argv = words
    runpy.run_path(words[0], run_name="__main__")
`;

export const unittest: TestRunner = {
  language: 'python',
  stopsAtALoadError: true,
  async command(invocation) {
    const { suite, files, dry } = invocation;
    const [python = '', ...words] = without(suite.words, /^(-f|--failfast|--parallel(=.*)?|auto)$/);
    const [top = '.'] = [/^(-t|--top-level-directory)$/, /^(-s|--start-directory)$/].flatMap((option) =>
      valuesOf(words, option),
    );
    const starter = [python, await writeReporter(invocation, 'reporter.py', STARTER), files ? top : '.'];
    const filter = dry ? ['-k', NO_SUCH_TEST] : [];
    if (!files) return [...starter, ...words, ...filter];
    const modules = files.map((file) =>
      path.posix.relative(top, file).replace(/\.py$/, '').replaceAll('/', '.'),
    );
    const program = words[0] === '-m' ? words.slice(0, 2) : words;
    return [...starter, ...program, ...modules, ...filter];
  },
  async read(invocation) {
    const results = await readLines(invocation);
    return results?.length === 0 ? undefined : results;
  },
};
