import { MAX_ISSUE_CHARACTERS } from '../issues/issue';
import { badInput } from '../problem';
import { MAX_ENTRIES, type EntryDraft } from './stack';

// Word processors and phones turn three hyphens into dashes.
const SEPARATOR = /^(?:-{3,}|-(?: -){2,}|[—–][—–-]*)$/;
const FENCE = /^(`{3,}(?!.*`)|~{3,})/;
const PAUSE = /^(?:#+\s+)?(?:\[pause\]|pause(?=\s*(?::|\n|$)))\s*:?\s*/i;
const NAME = /^# +(.+)$/;

/** The text between the separators. One inside a code block is part of the code. */
function sectionsOf(text: string): string[] {
  const sections: string[][] = [[]];
  let open: { fence: string; line: number } | undefined;
  for (const [index, line] of text.split(/\r\n|[\r\n\u2028]/).entries()) {
    const bare = line.trim();
    const fence = FENCE.exec(bare)?.[0];
    if (!open && fence) open = { fence, line: index + 1 };
    else if (open && fence === bare && fence.startsWith(open.fence)) open = undefined;
    if (!open && SEPARATOR.test(bare)) sections.push([]);
    else sections.at(-1)?.push(line.trimEnd());
  }
  if (open) {
    throw badInput(
      `The code block that starts on line ${open.line} never ends, so it would swallow the tasks after it. Close it with ${open.fence}.`,
    );
  }
  return sections.map((lines) => lines.join('\n').trim()).filter(Boolean);
}

export const entryFromText = (text: string): EntryDraft =>
  PAUSE.test(text) ? { kind: 'pause', text: text.replace(PAUSE, '') } : { kind: 'task', text };

/** Reads tasks separated by `---`. A lone top heading above the first separator is the stack's name. */
export function readTasks(text: string): { name?: string; entries: EntryDraft[] } {
  if (text.length > MAX_ISSUE_CHARACTERS) {
    throw badInput(
      `The tasks are longer than ${MAX_ISSUE_CHARACTERS.toLocaleString('en')} characters. Shorten their logs.`,
    );
  }
  const [first, ...rest] = sectionsOf(text);
  if (!first) throw badInput('The text holds no task. Write one or more, with a line of --- between them.');
  const isOnlyHeading = rest.length > 0 && !rest.some((section) => section.startsWith('# '));
  const name = isOnlyHeading ? NAME.exec(first)?.[1] : undefined;
  const entries = (name ? rest : [first, ...rest]).map(entryFromText);
  if (entries.length > MAX_ENTRIES)
    throw badInput(`The text holds ${entries.length} tasks, and a stack takes ${MAX_ENTRIES}. Split it.`);
  return { name, entries };
}
