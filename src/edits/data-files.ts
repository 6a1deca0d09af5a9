import { parse, type ParseError } from 'jsonc-parser';
import { parse as parseToml, TomlError } from 'smol-toml';

const JSON_FILE = /\.(jsonc?|ipynb|webmanifest|geojson|code-workspace)$/i;
const ALLOWS_COMMENTS =
  /\.(jsonc|code-workspace)$|(^|\/)([tj]sconfig[^/]*|\.vscode\/[^/]*|\.?devcontainer|\.eslintrc|\.fixwright)\.json$/;
const TEMPLATE_LINE = /^\s*(\{\{|\{%|<%)/m;

/** The lines where a text does not parse. */
type Check = (text: string) => number[] | Promise<number[]>;

const lineAt = (text: string, offset: number) => text.slice(0, offset).split('\n').length;

function jsonErrorLines(text: string, lenient: boolean): number[] {
  const errors: ParseError[] = [];
  try {
    parse(text, errors, { disallowComments: !lenient, allowTrailingComma: lenient });
  } catch {
    // It nests deeper than the stack.
    return [1];
  }
  return errors.slice(0, 100).map(({ offset }) => lineAt(text, offset));
}

async function yamlErrorLines(text: string): Promise<number[]> {
  const { default: yaml } = await import('yaml');
  return yaml.parseAllDocuments(text, { prettyErrors: false }).flatMap((document) => {
    const offsets = document.errors.map(({ pos }) => pos[0]);
    const anchors = new Set<string | undefined>();
    yaml.visit(document, {
      Value: (_, { anchor }) => {
        anchors.add(anchor);
      },
      Alias: (_, { source, range }) => {
        if (!anchors.has(source)) offsets.push(range?.[0] ?? 0);
      },
    });
    return offsets.slice(0, 100).map((offset) => lineAt(text, offset));
  });
}

function tomlErrorLines(text: string): number[] {
  try {
    parseToml(text, { integersAsBigInt: true });
    return [];
  } catch (error) {
    return [error instanceof TomlError ? error.line : 1];
  }
}

/** How to check a file of data, which was `before` and is to be `after`. Undefined for any other file. */
export function dataCheckOf(path: string, before: string | undefined, after: string): Check | undefined {
  if (JSON_FILE.test(path)) {
    const lenient = ALLOWS_COMMENTS.test(path) || (!!before && jsonErrorLines(before, false).length > 0);
    return (text) => jsonErrorLines(text, lenient);
  }
  if (/\.toml$|(^|\/)Pipfile$/i.test(path)) return tomlErrorLines;
  if (!/\.ya?ml$/i.test(path)) return undefined;
  // A template, as in a Helm chart, is YAML only once it is filled in.
  const isTemplate =
    TEMPLATE_LINE.test(before ?? after) || (/(^|\/)templates\//.test(path) && after.includes('{{'));
  return isTemplate ? () => [] : yamlErrorLines;
}
