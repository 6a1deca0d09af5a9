import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { statOf } from './written-files';

const SAMPLE = 20;
const LARGEST_STUB = 4000;

function isStub(file: string): boolean {
  const stats = statOf(file);
  if (!stats?.isFile()) return stats?.isSymbolicLink() ?? false;
  return stats.size < LARGEST_STUB && /["'][^"'\n]*[/\\]src[/\\]/.test(readFileSync(file, 'utf8'));
}

/** Whether the user's own output is really built, rather than absent or made to lead to the sources. */
export function isReallyBuilt(checkout: string, outputs: string[]): boolean {
  const code = outputs
    .map((output) => path.join(checkout, output))
    .flatMap((output) =>
      statOf(output)?.isDirectory() ? readdirSync(output).map((name) => path.join(output, name)) : [output],
    )
    .filter((file) => /\.[cm]?js$/.test(file) && statOf(file))
    .slice(0, SAMPLE);
  return code.length > 0 && !code.some(isStub);
}
