import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { statOf } from './written-files';

const SAMPLE = 20;
const LARGEST_STUB = 4000;
const PASSES_ON = /^export \* from ["'](\.[^"'\n]+\.[cm]?js)["']/m;

function sampleOf(checkout: string, outputs: string[]): string[] {
  return outputs
    .map((output) => path.join(checkout, output))
    .flatMap((output) =>
      statOf(output)?.isDirectory() ? readdirSync(output).map((name) => path.join(output, name)) : [output],
    )
    .filter((file) => /\.[cm]?js$/.test(file) && statOf(file))
    .slice(0, SAMPLE);
}

function textIfSmall(file: string): string {
  const stats = statOf(file);
  return stats?.isFile() && stats.size < LARGEST_STUB ? readFileSync(file, 'utf8') : '';
}

const isStub = (file: string) =>
  statOf(file)?.isSymbolicLink() === true || /["'][^"'\n]*[/\\]src[/\\]/.test(textIfSmall(file));

/** Whether the user's own output is really built, rather than absent or made to lead to the sources. */
export function isReallyBuilt(checkout: string, outputs: string[]): boolean {
  const code = sampleOf(checkout, outputs);
  return code.length > 0 && !code.some(isStub);
}

/** Whether an entry in the user's own output re-exports a file that does not exist. */
export const reexportsMissingFile = (checkout: string, outputs: string[]) =>
  sampleOf(checkout, outputs).some((file) => {
    const target = PASSES_ON.exec(textIfSmall(file))?.[1];
    return target !== undefined && !statOf(path.join(file, '..', target));
  });
