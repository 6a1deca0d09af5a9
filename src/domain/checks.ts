import { z } from 'zod';

/** `other` writes no report that can be read, so its exit code is all that is known. */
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
  'other',
]);
export type Runner = z.infer<typeof Runner>;

export const Language = z.enum(['javascript', 'python', 'go', 'rust', 'jvm']);
export type Language = z.infer<typeof Language>;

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
