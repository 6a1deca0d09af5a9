import { execFile } from 'node:child_process';
import { mkdir, realpath, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { promisify } from 'node:util';
import { problemOf } from '../../domain/problem';
import type { Settings } from '../../domain/settings';
import { findProgram } from '../../platform/find-program';
import { pathRulesFor, type Access } from './access';
import { bubblewrapArguments } from './bubblewrap';
import { seatbeltArguments } from './seatbelt';

const PROBE_MILLISECONDS = 20_000;

export interface Sandbox {
  name: string;
  /** The words that run `command` inside it. */
  wrap(command: string[], access: Access): Promise<string[]>;
}

/** `missing` names the cause and the remedy. */
export type FoundSandbox =
  { sandbox: Sandbox; missing?: undefined } | { sandbox?: undefined; missing: string };

const PROGRAMS: Partial<Record<NodeJS.Platform, { name: string; program: string; remedy: string }>> = {
  linux: {
    name: 'bubblewrap',
    program: 'bwrap',
    remedy: 'Install the package "bubblewrap", as with "sudo apt install bubblewrap".',
  },
  darwin: { name: 'Seatbelt', program: '/usr/bin/sandbox-exec', remedy: 'It is included in macOS.' },
};

const working = new Set<string>();

/** The system's sandbox, if it has one and that really starts. `home` is Fixwright's own folder, which it hides. */
export async function findSandbox(home: string, setting: Settings['sandbox']): Promise<FoundSandbox> {
  if (setting === 'off') return { missing: 'The "sandbox" setting is off.' };
  const kind = PROGRAMS[process.platform];
  if (!kind)
    return { missing: 'This system has no sandbox. On Windows, open the repository in WSL to get one.' };
  const { name, remedy } = kind;
  const program = await findProgram(kind.program);
  if (!program || !path.isAbsolute(program)) return { missing: `${name} was not found. ${remedy}` };

  await mkdir(home, { recursive: true });
  const own = await realpath(home);
  const emptyFile = path.join(own, 'empty');
  await writeFile(emptyFile, '');
  const sandbox: Sandbox = {
    name,
    async wrap(command, access) {
      const places = await pathRulesFor(access, own);
      const words =
        process.platform === 'darwin'
          ? seatbeltArguments(places, access)
          : bubblewrapArguments(places, access, emptyFile);
      return [program, ...words, ...command];
    },
  };
  if (working.has(program)) return { sandbox };

  const [, ...words] = await sandbox.wrap(['/bin/sh', '-c', 'exit 0'], {
    folder: '/',
    writable: [],
    readable: [],
  });
  try {
    await promisify(execFile)(program, words, { timeout: PROBE_MILLISECONDS });
  } catch (error) {
    const said = problemOf(error).message.split('\n')[1] || 'it did not answer';
    const advice = 'On Linux, allow unprivileged user namespaces; a container may not have them.';
    return { missing: `${name} does not start (${said}). ${advice}` };
  }
  working.add(program);
  return { sandbox };
}
