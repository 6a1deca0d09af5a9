import { counted, fenced } from '../../domain/text';
import type { PlacedHunk } from './proposals';

const SHOWN_LINES = 200;
const LINE_THAT_FITS = 40;

/**
 * The theme's background for added lines, around a code block. Of the HTML that a comment may hold, only a span takes
 * a background, and only an icon's span paints it behind a block. `div` and `small` undo the icon's text style, and
 * `table` hides the blank lines that Markdown needs around the block.
 */
const ADDED_START =
  '<div><span class="codicon codicon-none" style="background-color:var(--vscode-diffEditor-insertedLineBackground);"><div align="left"><small><table>';
const ADDED_END = '</table></small></div></span></div>';

/** With no language, the editor highlights a block as it does the file. */
function codeBlock(lines: string[], language = ''): string {
  const shown = lines.slice(0, SHOWN_LINES);
  // The editor's own fence ignores indented backticks, which would end the block and turn code into markup.
  const block = fenced(shown.join('\n'), language);
  const more = lines.length - SHOWN_LINES;
  return [
    ...(language ? [block] : [ADDED_START, block, ADDED_END]),
    more > 0 ? `And ${counted(more, 'more line')}. Compare shows them all.` : '',
    // A scroll bar is drawn over the last line.
    shown.some((line) => line.length > LINE_THAT_FITS) ? '<div><br></div>' : '',
  ].join('\n\n');
}

function causeOfConflict({ change, fileExists }: PlacedHunk): string {
  if (change.action === 'create') return 'A different file now has this name.';
  if (change.action === 'delete') return 'This file was to be deleted, but has changed since the job began.';
  return fileExists
    ? 'These lines have changed since the job began.'
    : 'This file was deleted or moved since the job began.';
}

/** The Markdown of a hunk's comment. `MarkdownString.appendText` is no use here: its spaces never wrap. */
export function threadText(placed: PlacedHunk): string {
  const { state, change, removed, added } = placed;
  if (state === 'applied') return 'Your file already has this change.';
  if (state === 'conflict') {
    const advice = `${causeOfConflict(placed)} Compare and merge by hand, or reject the hunk to keep what you have.`;
    const diff = [...removed.map((line) => `- ${line}`), ...added.map((line) => `+ ${line}`)];
    return change.action === 'change' ? `${advice}\n\n${codeBlock(diff, 'diff')}` : advice;
  }
  if (change.action === 'create') return 'Create this file.';
  if (change.action === 'delete') return 'Delete this file.';
  // The removed lines are marked in the file, right above.
  return added.length > 0 ? codeBlock(added) : `Remove the ${counted(removed.length, 'line')} above.`;
}
