import { existsSync } from 'node:fs';
import path from 'node:path';
import { roleOf } from '../../codebase/rank/roles';
import { gitFields } from '../../git/run';
import { readFiles } from '../../git/trees';
import { CODE_FILE, COMPILED_FILE, GENERATED_NAME, OUTPUT_FOLDERS } from '../build/names';
import { readIfThere } from '../runners/reader';
import { folderOf, folderContains, upFrom } from '../tree';

const COMPILED_FROM =
  /\.(c|cc|cpp|cxx|h|hh|hpp|cu|m|mm|pyx|pxd|pxi|rs|f|f90|zig|wat|gyp|i)(\.in|\.tp)?$|(^|\/)(setup\.py|meson\.build|CMakeLists\.txt|Cargo\.(toml|lock))$/;
const SCHEMA =
  /\.(proto|thrift|avsc|fbs|capnp|graphql|gql|prisma|xsd|wsdl|g4|pegjs|peggy|jison|ne|lark|y|l|templ|ui|qrc|in)$|(schema|openapi|swagger)[^/]*\.(json|ya?ml)$/i;
const DATA = /\.(json|ya?ml|toml|xml|csv|tsv|sql|tmpl|tpl|j2|jinja2?|hbs|mustache)$/;
const GENERATOR = /(^|[/._-])(gen|generate|generator|codegen)s?([/._-]|$)/i;
/** It is made from the repository's history or a manifest. */
const VERSION_FILE = /(^|\/)_*version_*(\.\w+)?$|\.egg-info\//i;
const WRITES = /write|\bopen\(|\bout(put|file|dir)?\b|>|\s-o\s|go:generate/i;
const MAX_NAMES = 200;

const REMEDY = 'Name the command that makes it as "build" in .fixwright.json.';

const nameOf = (file: string) => path.posix.basename(file);
const stemOf = (file: string) =>
  nameOf(file)
    .replace(/(_pb2?(_grpc)?|_generated|_gen)?\..*/, '')
    .toLowerCase();

export interface WorktreeContents {
  root: string;
  commit: string;
  paths: readonly string[];
  /** Copied from the checkout, and written by no build since. */
  copies: readonly string[];
  /** Written by a build. */
  built: ReadonlySet<string>;
}

/** The texts of the files that name one of these and seem to write it. */
async function makersOf(
  { root, commit }: WorktreeContents,
  copies: readonly string[],
): Promise<Map<string, string>> {
  const folders = copies.map(folderOf).filter((folder) => GENERATED_NAME.test(nameOf(folder)));
  const names = [...new Set([...folders, ...copies.map(nameOf)])].slice(0, MAX_NAMES);
  const search = ['grep', '-I', '-l', '-z', '-F', '--no-color', '-f', '-', commit];
  const found = await gitFields(root, search, { input: names.join('\n'), accept: [1] });
  const files = found
    .map((row) => row.slice(commit.length + 1))
    .filter((file) => !/^(test|docs)$/.test(roleOf(file)));
  const isMaker = (text: string) =>
    WRITES.test(text.replaceAll('=>', '')) &&
    text
      .split('\n')
      .some(
        (line) =>
          names.some((name) => line.includes(name)) && !/\b(import|from|require|include)\b/.test(line),
      );
  const texts = [...(await readFiles(root, commit, files))].map(
    ([file, bytes]) => [file, bytes.toString()] as const,
  );
  return new Map(texts.filter(([file, text]) => !/(^|\/)\.\w*ignore$/.test(file) && isMaker(text)));
}

async function outdatedGenerated(
  contents: WorktreeContents,
  copies: string[],
  changed: string[],
): Promise<[string, string] | undefined> {
  const [first] = copies;
  if (!first) return undefined;
  for (const copy of copies) {
    const head = ((await readIfThere(path.join(contents.root, copy))) ?? '').slice(0, 1000);
    const notes = head
      .split('\n')
      .filter((line) => /generated|source:|do not edit/i.test(line))
      .join('\n');
    const source = changed.find(
      (file) => notes.includes(nameOf(file)) || (!CODE_FILE.test(file) && stemOf(file) === stemOf(copy)),
    );
    if (source) return [copy, source];
  }
  const makers = await makersOf(contents, copies);
  for (const [maker, text] of makers) {
    const isInput = (file: string) =>
      CODE_FILE.test(maker)
        ? text.includes(nameOf(file)) ||
          new RegExp(String.raw`(import|from|require)\b.*\b${stemOf(file).replace(/\W/g, '.')}\b`, 'i').test(
            text,
          )
        : text.split('\n').some((line) => line.includes(nameOf(file)));
    const source = changed.find((file) => (file === maker && CODE_FILE.test(file)) || isInput(file));
    if (source) return [copies.find((copy) => text.includes(nameOf(copy))) ?? first, source];
  }
  // With no note of where it came from, any schema, data or generator may be its source.
  const generated = copies.find((copy) => GENERATED_NAME.test(copy));
  const isData = (file: string) =>
    DATA.test(file) && !/(^|\/)(\.|package|tsconfig|pyproject|pnpm-)/.test(file);
  const source = changed.find(
    (file) => SCHEMA.test(file) || GENERATOR.test(file) || (generated && isData(file)),
  );
  return source ? [generated ?? first, source] : undefined;
}

async function outdatedCopy(
  contents: WorktreeContents,
  changed: string[],
): Promise<[string, string] | undefined> {
  const copies = contents.copies.filter((copy) => !VERSION_FILE.test(copy));
  for (const copy of copies) {
    const output = upFrom(copy).findLast(
      (folder) =>
        OUTPUT_FOLDERS.includes(nameOf(folder)) &&
        !contents.paths.some((file) => folderContains(folder, file)),
    );
    const isSource = (file: string) =>
      copy.endsWith('.mo')
        ? file.endsWith('.po')
        : COMPILED_FILE.test(copy)
          ? COMPILED_FROM.test(file) ||
            (file.endsWith('.py') && folderOf(file) === folderOf(copy) && stemOf(file) === stemOf(copy))
          : output !== undefined && folderContains(folderOf(output), file) && CODE_FILE.test(file);
    const source = changed.find(isSource);
    if (source) return [copy, source];
  }
  return outdatedGenerated(
    contents,
    copies.filter((copy) => !COMPILED_FILE.test(copy) && !nameOf(copy).startsWith('.')),
    changed,
  );
}

/** Says why, if something that the tests load was not built here and may have been generated from a changed file. */
export async function outdatedOutput(
  contents: WorktreeContents,
  changedPaths: readonly string[],
): Promise<string | undefined> {
  const changed = changedPaths.filter((file) => SCHEMA.test(file) || !/^(test|docs)$/.test(roleOf(file)));
  if (changed.length === 0) return undefined;
  const [copy, source] = (await outdatedCopy(contents, changed)) ?? [];
  if (copy && source)
    return `${copy} was copied from your checkout, and may have been generated from ${source}, which the change edits. ${REMEDY}`;

  for (const schema of changed.filter((file) => SCHEMA.test(file))) {
    const made = contents.paths.filter(
      (file) => CODE_FILE.test(file) && GENERATED_NAME.test(file) && stemOf(file) === stemOf(schema),
    );
    if (made[0] && !made.some((file) => changedPaths.includes(file) || contents.built.has(file)))
      return `${made[0]} is generated from ${schema}, which the change edits, and was not regenerated. ${REMEDY}`;
  }
  const prisma = changed.find((file) => file.endsWith('.prisma'));
  const isLinked = (folder: string) =>
    existsSync(path.join(contents.root, folder, 'node_modules', '.fixwright-linked')) &&
    existsSync(path.join(contents.root, folder, 'node_modules', '@prisma', 'client'));
  return prisma && upFrom(folderOf(prisma)).some(isLinked)
    ? `The Prisma client in your node_modules was generated from ${prisma} before the change. ${REMEDY}`
    : undefined;
}
