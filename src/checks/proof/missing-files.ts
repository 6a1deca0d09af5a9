import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { parseEnv } from 'node:util';
import type { TestResult } from '../../domain/proof/proof';
import { listed } from '../../domain/text';
import { gitFields } from '../../git/run';
import { listTree } from '../../git/trees';
import { OUTPUT_FOLDERS } from '../build/names';
import { CONFIG_FILE } from '../config';
import { environment } from '../process/environment';
import { readIfThere } from '../runners/reader';
import type { Runs } from '../runs';
import { isProjectsOwn, missingModules } from './missing-modules';

/** Ignored things that no test reads. */
const CLUTTER =
  /(^|\/)(__pycache__|\.\w*cache|\.hypothesis|\.(idea|vscode|tox|nox|turbo|gradle|nyc_output|husky|DS_Store|coverage)|Thumbs\.db|node_modules|target|\.?venv|coverage|htmlcov|[^/]*\.(egg-info|log|pyc|tsbuildinfo|swp|iml))(\/|$)/;
const SAYS_MISSING =
  /.*(No module named|Cannot (find|open|load|import)|No such file|ENOENT|FileNotFound|(Could not|Failed to|Unable to) (resolve|load|find|open|read)|not (found|set)|does not exist|no matching files|KeyError|is (missing|required)).*/gi;
const IN_A_DEPENDENCY = /(node_modules|site-packages)\S*/g;
const RUN_AGAIN = 'then run the tests again.';

export const GENERAL_REMEDY = `If the tests need a build, an ignored file or another command, say so in ${CONFIG_FILE}, ${RUN_AGAIN}`;

const wordsIn = (text: string) => new Set(text.match(/[\w-]+/g));
const nameOf = (file: string) => path.posix.basename(file);
const isEmpty = (folder: string) => !existsSync(folder) || readdirSync(folder).length === 0;

/** What the checkout has and the worktree lacks. A test that fails because of that says nothing about the change. */
export class MissingFiles {
  private ignored: Promise<string[]> | undefined;

  constructor(
    private readonly runs: Runs,
    private readonly head: string,
  ) {}

  /** A sentence with the remedy, if the failure's message names something that only the checkout has. */
  async namedBy({ message = '' }: TestResult): Promise<string | undefined> {
    const lines = message.match(SAYS_MISSING)?.join('\n').replace(IN_A_DEPENDENCY, '') ?? '';
    const words = wordsIn(lines);
    const file = (await this.files()).find((one) => {
      // Every package has such a folder, so its name alone says nothing.
      if (one.includes('/') && OUTPUT_FOLDERS.includes(nameOf(one)))
        return lines.includes(one.split('/').slice(-2).join('/'));
      const [stem = ''] = nameOf(one).split('.');
      return stem ? words.has(stem) : lines.includes(nameOf(one));
    });
    return file ? this.remedyFor(file) : this.variableAmong(words);
  }

  /** The same, if the test's own code names such a file or variable. */
  async usedBy({ path: file }: TestResult): Promise<string | undefined> {
    const text = (file && (await readIfThere(path.join(this.runs.options.root, file)))) ?? '';
    const used = (await this.files()).find(
      (one) => /.\.\w+$/.test(nameOf(one)) && text.includes(nameOf(one)),
    );
    return used ? this.remedyFor(used) : this.variableAmong(wordsIn(text));
  }

  /** The same, if it cannot find a package of this repository or an ignored file, which a build would make. */
  async unbuiltFor(test: TestResult): Promise<string | undefined> {
    for (const name of missingModules(test.message ?? '')) {
      const isOurs = await isProjectsOwn(this.runs, this.head, name, test.path);
      if (isOurs && !(await this.isBrokenInCheckout(name, test.message ?? '')))
        return `It needs ${name}, which was not built in the worktree. Name the command as "build" in ${CONFIG_FILE}, ${RUN_AGAIN}`;
    }
    return undefined;
  }

  /** For tests that load on neither side: nothing if they would not load in the checkout either. */
  async mayExplain(test: TestResult): Promise<string | undefined> {
    const message = test.message ?? '';
    if (missingModules(message).length > 0 || /\b(Syntax|Indentation)Error\b/.test(message)) return undefined;
    const files = await this.files();
    if (files.length > 0) return `The worktree is missing your ignored ${listed(files)}. ${GENERAL_REMEDY}`;
    return message.match(SAYS_MISSING) ? GENERAL_REMEDY : undefined;
  }

  /** Whether the import is in built output that is the same in the checkout, and leads nowhere there either. */
  private async isBrokenInCheckout(name: string, message: string): Promise<boolean> {
    const { checkout, root } = this.runs.options;
    const importer = / from ['"]([^'"\n]+)['"]/.exec(message.slice(message.indexOf(name)))?.[1];
    if (!importer || !name.startsWith('.') || (await this.runs.tree(this.head)).paths.has(importer))
      return false;
    const [ours, theirs] = await Promise.all(
      [root, checkout].map((top) => readIfThere(path.join(top, importer))),
    );
    const isExact = /\.[cm]?js$/.test(name);
    return (
      isExact &&
      ours !== undefined &&
      ours === theirs &&
      !existsSync(path.join(checkout, importer, '..', name))
    );
  }

  private async files(): Promise<string[]> {
    const { checkout, repository, root } = this.runs.options;
    const listing = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];
    this.ignored ??= gitFields(checkout, listing).then((all) => all.filter((file) => !CLUTTER.test(file)));
    const submodules = [...(await listTree(repository, this.head))].flatMap(([file, { mode }]) =>
      mode === '160000' && isEmpty(path.join(root, file)) && !isEmpty(path.join(checkout, file))
        ? [file]
        : [],
    );
    const ignored = (await this.ignored).filter((file) => !existsSync(path.join(root, file)));
    return [...ignored, ...submodules].map((file) => file.replace(/\/$/, ''));
  }

  private remedyFor(file: string): string {
    return `The worktree is missing your ${file}. If it belongs to the change, add it to git. Otherwise put \`{ "copy": [${JSON.stringify(file)}] }\` in ${CONFIG_FILE}, or name the "build" command that makes it, ${RUN_AGAIN}`;
  }

  private async variableAmong(words: Set<string>): Promise<string | undefined> {
    for (const file of (await this.files()).filter((one) => nameOf(one).startsWith('.env'))) {
      const text = (await readIfThere(path.join(this.runs.options.checkout, file))) ?? '';
      if (Object.keys(parseEnv(text)).some((name) => words.has(name))) return this.remedyFor(file);
    }
    const given = environment([]);
    const withheld = Object.keys(process.env).find(
      (name) => words.has(name) && !(name in given) && /TOKEN|SECRET|PASS|KEY|URL|DSN/.test(name),
    );
    return (
      withheld &&
      `It needs the variable ${withheld}, which is hidden from tests because it may be a secret. Give it a test value in the "test" command of ${CONFIG_FILE}, ${RUN_AGAIN}`
    );
  }
}
