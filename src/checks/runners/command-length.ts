/** cmd.exe, which starts every runner that npm installs, takes 8,191 characters. The rest is left for options. */
const MOST_CHARACTERS = 6000;
/** Its space, and its quotes once they are escaped for a .cmd file. */
const AROUND_A_WORD = 9;

/** Splits files into groups that each fit one command. */
export function fittingCommandLine(files: string[], platform = process.platform): string[][] {
  if (platform !== 'win32') return [files];
  let group: string[] = [];
  let length = 0;
  const groups = [group];
  for (const file of files) {
    if (length + file.length > MOST_CHARACTERS && group.length > 0) {
      groups.push((group = []));
      length = 0;
    }
    group.push(file);
    length += file.length + AROUND_A_WORD;
  }
  return groups;
}
