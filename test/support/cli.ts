import path from 'node:path';
import { execa } from 'execa';

const cli = path.resolve('dist/cli.js');

/** With this in its environment, the command line takes its pipes for a terminal. */
export const AT_A_TERMINAL = {
  NODE_OPTIONS: '--import=data:text/javascript,process.stdin.isTTY=process.stderr.isTTY=true',
};

/** Runs the built command line with no terminal. */
export const spawnCli = (args: string[], options = {}, node = process.execPath) =>
  execa(node, [cli, ...args], {
    reject: false,
    stripFinalNewline: false,
    ...('input' in options ? {} : { stdin: 'ignore' }),
    ...options,
  });

/** The same with `--json`; parsing proves that standard output holds one document. */
export async function runCli(args: string[], options = {}, node = process.execPath) {
  const { exitCode, stdout, stderr } = await spawnCli([...args, '--json'], options, node);
  return { exitCode, stderr, json: JSON.parse(stdout) };
}
