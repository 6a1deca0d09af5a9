import { readdirSync, readFileSync, readlinkSync } from 'node:fs';

export const SEED = Number(process.env.FIXWRIGHT_SEED ?? 20261225);

/** The commands of the processes that were given `home`, or work inside it. Only Linux can tell. */
export function processesOf(home: string): string[] {
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid) => {
      try {
        const read = (name: string) => readFileSync(`/proc/${pid}/${name}`, 'utf8');
        const isOurs = read('environ').includes(home) || readlinkSync(`/proc/${pid}/cwd`).startsWith(home);
        return isOurs ? [read('cmdline').replaceAll('\0', ' ')] : [];
      } catch {
        return [];
      }
    });
}

export const figure = (line: string) => process.stdout.write(`\n  ${line}\n`);
