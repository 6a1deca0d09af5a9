// The yardstick: one thread parses a repository's Python files and queries them for definitions and calls.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { Language, Parser, Query } from 'web-tree-sitter';

const root = process.argv[2];
await Parser.init();
const python = await Language.load(
  createRequire(import.meta.url).resolve('@vscode/tree-sitter-wasm/wasm/tree-sitter-python.wasm'),
);
const parser = new Parser().setLanguage(python);
const query = new Query(
  python,
  `(class_definition name: (identifier) @name) @class
   (function_definition name: (identifier) @name) @function
   (call function: [(identifier) @name (attribute attribute: (identifier) @name)]) @call`,
);

const files = execFileSync('git', ['ls-files', '-z', '*.py'], {
  cwd: root,
  encoding: 'utf8',
  maxBuffer: 2 ** 28,
})
  .split('\0')
  .slice(0, -1);
let matches = 0;
for (const file of files) {
  const tree = parser.parse(readFileSync(path.join(root, file), 'utf8'));
  matches += query.matches(tree.rootNode).length;
  tree.delete();
}
console.log(JSON.stringify({ files: files.length, matches }));
