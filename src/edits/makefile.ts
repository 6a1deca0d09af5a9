import type { FileDraft } from './draft';

const MAKEFILE = /(^|\/)(GNU)?makefile(\.(am|in|inc|common))?$|\.(mk|mak|make)$/i;
const CONDITIONAL = /^\s*(ifn?eq|ifn?def|else|endif)\b(?!;)/;
const ASSIGNMENT = /^\s*((export|override|private) +)*[^\s:=]+\s*([:+?!]|::)?=/;
const RULE = /^[^\s#=][^#=]*?::?(?![:=])(?![^;#]*=)/;

/** `lines`, which are to stand from row `start` on, with a tab before each new line of a recipe. Make takes no spaces. */
export function withRecipeTabs(draft: FileDraft, start: number, lines: string[]): string[] {
  if (!MAKEFILE.test(draft.path)) return lines;
  const old = draft.lines;
  const all = [...old.slice(0, start), ...lines];
  if (all.some((line) => line.startsWith('.RECIPEPREFIX'))) return lines;
  const known = new Set(old);
  let inRule = false;
  let inDefine = false;
  const fixed = all.map((line, row) => {
    if (/^\s*(define|endef)\b/.test(line)) [inDefine, inRule] = [line.includes('define'), false];
    if (inDefine || CONDITIONAL.test(line) || /^\s*(#|$)/.test(line)) return line;
    const isContinued = all[row - 1]?.endsWith('\\') ?? false;
    if (!/^\s/.test(line)) {
      if (!isContinued) inRule = RULE.test(line.replace(/\$[({][^)}]*[)}]/g, 'x'));
      return line;
    }
    // A variable may be set with spaces before it, under a condition; `NAME=value command` is the shell's.
    if (line.startsWith(' ') && ASSIGNMENT.test(line) && !/^\s*(export )?\w+=\S/.test(line) && !isContinued)
      inRule = false;
    if (!inRule || known.has(line) || line.startsWith('\t')) return line;
    if (!isContinued) return `\t${line.trimStart()}`;
    return known.has(`\t${line.trimStart()}`) ? `\t${line.trimStart()}` : line;
  });
  return fixed.slice(start);
}
