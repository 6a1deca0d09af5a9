import { z } from 'zod';

/** `other` cannot be given files. Unless it writes JUnit XML or TAP, its exit code is all that is known. */
export const Runner = z.enum([
  'vitest',
  'jest',
  'mocha',
  'node:test',
  'pytest',
  'go',
  'cargo',
  'maven',
  'gradle',
  'ava',
  'jasmine',
  'bun',
  'unittest',
  'ctest',
  'rspec',
  'phpunit',
  'dotnet',
  'other',
]);
export type Runner = z.infer<typeof Runner>;

export const Language = z.enum(['javascript', 'python', 'go', 'rust', 'jvm', 'cpp', 'ruby', 'php', 'dotnet']);
export type Language = z.infer<typeof Language>;

/** Which files a runner takes for tests. All are relative to the repository. */
export const TestFiles = z.object({
  /** Globs. */
  include: z.array(z.string()),
  exclude: z.array(z.string()),
  /** Regular expressions, as Jest has them. A file must match one of `match`, if there are any, and none of `ignore`. */
  match: z.array(z.string()).optional(),
  ignore: z.array(z.string()).optional(),
  /** Files that are known by what they contain, such as Rust source with unit tests. */
  paths: z.array(z.string()).optional(),
});
export type TestFiles = z.infer<typeof TestFiles>;

/** One more run of a suite's runner, as in another time zone or with more features. */
const Variant = z.object({
  /** Put after the names of its tests. */
  label: z.string(),
  command: z.string(),
  words: z.array(z.string()),
  targets: z.array(z.string()),
  variables: z.record(z.string(), z.string()),
  /** The only test files that it is for. */
  only: z.array(z.string()).optional(),
});

/** One command that checks a part of the repository. Folders are relative to it, and empty at its top. */
export const Suite = z.object({
  kind: z.enum(['test', 'typecheck', 'lint']),
  runner: Runner,
  folder: z.string(),
  /** Absent if it checks files of any language. */
  language: Language.optional(),
  /** As the user would type it. Only that of an `other` runner is given to a shell. */
  command: z.string(),
  /** The bodies of the package's scripts, which a shell command may call. */
  scripts: z.array(z.string()),
  /** A known runner's program and options. */
  words: z.array(z.string()),
  /** The files and patterns that `command` names; a run of chosen files leaves them out. */
  targets: z.array(z.string()),
  variables: z.record(z.string(), z.string()),
  /** Commands that come first in every run, such as a build. */
  before: z.array(z.string()),
  /** How to get its `node_modules`, where the user's cannot be used. */
  install: z.object({ folder: z.string(), command: z.string() }).optional(),
  /** The folders of the packages that it depends on, directly or not. */
  uses: z.array(z.string()),
  /** Absent if only their names tell its test files. */
  testFiles: TestFiles.optional(),
  variants: z.array(Variant).optional(),
  /** The words that configure a CMake build, but for its folder. */
  configure: z.array(z.string()).optional(),
  /** A glob for the JUnit XML or TAP files that an `other` runner writes, relative to its folder. */
  report: z.string().optional(),
});
export type Suite = z.infer<typeof Suite>;

/** A command that makes files which checks load. It runs again for each tree whose files it is made from. */
export const Build = z.object({
  /** A `configured` one runs for every check; the others only for those that import from their packages. */
  kind: z.enum(['package', 'generate', 'configured']),
  folder: z.string(),
  command: z.string(),
  /** The bodies of the scripts that it calls. */
  scripts: z.array(z.string()),
  /** The folders of the packages that it makes files for. */
  packages: z.array(z.string()),
  /** The paths by which code reaches what it makes. */
  outputs: z.array(z.string()),
  /** The suites that load those packages' sources instead. */
  aliasedIn: z.array(z.string()),
});
export type Build = z.infer<typeof Build>;

/** All that a job may run to prove its change. */
export const CheckSet = z.object({
  suites: z.array(Suite),
  /** Run once in a worktree, at its top. */
  setUp: z.array(z.string()),
  builds: z.array(Build).default([]),
  /** Ignored files to copy from the checkout. */
  copy: z.array(z.string()),
  /** The words put before every command. */
  sandbox: z.array(z.string()),
  timeLimitSeconds: z.number().optional(),
});
export type CheckSet = z.infer<typeof CheckSet>;
