import { z } from 'zod';

/** A command that a model chose, and that only a person can allow. */
export const CommandRequest = z.object({
  command: z.string(),
  /** `network`: it installs packages. `unsandboxed`: there is no sandbox to run it in. */
  need: z.enum(['network', 'unsandboxed']),
  answer: z.enum(['allowed', 'refused']).optional(),
});
export type CommandRequest = z.infer<typeof CommandRequest>;

export const SandboxState = z.object({
  /** `partial`: a model's commands run inside, and the tests outside. `configured`: `.fixwright.json` names its own. */
  state: z.enum(['on', 'partial', 'off', 'configured']),
  reason: z.string().optional(),
});
export type SandboxState = z.infer<typeof SandboxState>;

/** Whatever lets a line run a second command, in any system's shell. */
const SHELL_SYNTAX = /[;&|<>`$()%^!\\\p{Cc}]/u;

const RUNS_ANYTHING =
  /(^|\/)(node|deno|python[\d.]*|py|ruby|perl|php|\w*sh|cmd|powershell|env|sudo|xargs|npx)(\.exe)?$/i;

const wordsOf = (command: string) => (SHELL_SYNTAX.test(command) ? [] : command.trim().split(/ +/));

/** The start by which commands like this one can be allowed together, such as "npm run". None if that would allow anything. */
export function patternOf({ command, need }: CommandRequest): string | undefined {
  const [program, second = ''] = wordsOf(command);
  if (need === 'network' || !program || !/^[\w./-]+$/.test(program)) return undefined;
  if (RUNS_ANYTHING.test(program)) return undefined;
  return /^[a-z][\w-]*$/.test(second) ? `${program} ${second}` : program;
}

export function matchesPattern(command: string, pattern: string): boolean {
  const words = wordsOf(command);
  return pattern.split(' ').every((word, index) => words[index] === word);
}

export const describeRequest = ({ need }: CommandRequest) =>
  need === 'network'
    ? 'The model wants to install packages, with access to the network.'
    : 'The model wants to run a command, and there is no sandbox. It would run with all your rights.';
