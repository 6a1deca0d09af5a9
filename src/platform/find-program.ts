// Start a program by the full path that these give. By name, Windows looks in the current folder first, and so
// would run a repository's own `git.exe` or `node.js`.
import path from 'node:path';
import which from 'which';

/** PATHEXT also lists scripts, such as .JS, which only Windows Script Host would run. */
const WINDOWS_PROGRAMS = '.COM;.EXE;.BAT;.CMD';

function lookups(name: string, searchPath = process.env.PATH ?? '') {
  if (/[/\\]/.test(name)) return [{ file: path.resolve(name), pathExt: undefined }];
  return searchPath
    .split(path.delimiter)
    .map((entry) => entry.replace(/^"(.*)"$/, '$1'))
    .filter((folder) => path.isAbsolute(folder))
    .map((folder) => ({ file: path.join(folder, name), pathExt: WINDOWS_PROGRAMS }));
}

export async function findProgram(name: string, searchPath?: string): Promise<string | undefined> {
  for (const { file, pathExt } of lookups(name, searchPath)) {
    const program = await which(file, { pathExt, nothrow: true });
    if (program) return program;
  }
  return undefined;
}

export function findProgramSync(name: string): string | undefined {
  for (const { file, pathExt } of lookups(name)) {
    const program = which.sync(file, { pathExt, nothrow: true });
    if (program) return program;
  }
  return undefined;
}
