import type { ToolCallUpdate } from '@agentclientprotocol/sdk';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { z } from 'zod';
import type { OutputCleaner } from '../../checks/process/output';
import type { ToolResult, ToolUse } from '../../domain/conversation';
import { shorten } from '../../domain/text';

const LONGEST_TITLE = 160;
const LONGEST_TEXT = 4000;
const LONGEST_DIFF = 20_000;
const FENCED = /^(`{3,})\w*\n([^]*)\n\1\s*$/;
const DIFF_OPTIONS = { context: 3, maxEditLength: 2000, headerOptions: FILE_HEADERS_ONLY };

/** Where agents put what a command printed, if not in the call's content. */
const Output = z.union([z.string(), z.object({ output: z.string() }).transform((one) => one.output)]);

/** An agent may send only the part of a line that it replaced. */
const asLines = (text?: string | null) => (text ? text.replace(/\n?$/, '\n') : '');

function resultOf({ status, content, rawOutput }: ToolCallUpdate, cleaner: OutputCleaner): ToolResult {
  const parts = content ?? [];
  const texts = parts.flatMap((part) =>
    part.type === 'content' && part.content.type === 'text' ? part.content.text.replace(FENCED, '$2') : [],
  );
  const patches = parts
    .filter((part) => part.type === 'diff')
    .map(({ path, oldText, newText }) => {
      const name = cleaner.plain(path);
      return (
        createTwoFilesPatch(
          `a/${name}`,
          `b/${name}`,
          asLines(oldText),
          asLines(newText),
          undefined,
          undefined,
          DIFF_OPTIONS,
        ) ?? ''
      );
    });
  const isError = status === 'failed';
  const diff = isError ? '' : cleaner.clean(patches.join(''), LONGEST_DIFF);
  return {
    text: cleaner.clean(texts.join('\n') || (Output.safeParse(rawOutput).data ?? ''), LONGEST_TEXT),
    ...(isError && { isError }),
    ...(diff && { diff }),
  };
}

/** An agent's tool call in the form of a model's, redacted and of bounded size. */
export function toolUseOf(call: ToolCallUpdate, cleaner: OutputCleaner): ToolUse {
  const { toolCallId, name, kind, title, rawInput, status } = call;
  const label = cleaner.clean(title ?? name ?? 'A tool', LONGEST_TEXT).replace(/\s+/g, ' ');
  return {
    id: toolCallId,
    name: name ?? kind ?? 'other',
    input: cleaner.clean(JSON.stringify(rawInput ?? {}), LONGEST_TEXT),
    title: shorten(label, LONGEST_TITLE),
    ...((status === 'completed' || status === 'failed') && { result: resultOf(call, cleaner) }),
  };
}
