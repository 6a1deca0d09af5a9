import { z } from 'zod';
import type { ToolResult } from '../../domain/conversation';
import type { Run } from '../../domain/proof/proof';
import { listed } from '../../domain/text';
import { cutMiddle, estimateTokens } from '../../models/budget';
import { defineTool } from '../tool';

export interface CommandResult {
  run: Run;
  /** What it changed, where that is kept. */
  changed?: { paths: string[]; diff: string };
  remark?: string;
}

const ENDINGS: Record<Run['ending'], string> = {
  passed: 'It succeeded.',
  failed: 'It failed.',
  'timed-out': 'It did not end, and was stopped. Run nothing that waits for input or serves for ever.',
  'not-started': 'It could not start.',
};

export const runTool = (options: { keepsChanges: boolean; run(command: string): Promise<CommandResult> }) =>
  defineTool({
    name: 'run',
    description: `Runs a ${process.platform === 'win32' ? 'cmd.exe' : 'shell'} command at the repository's top, with no network. What it changes is ${options.keepsChanges ? 'kept' : 'thrown away'}.`,
    input: z.object({ command: z.string().trim().min(1).max(20_000) }),
    title: ({ command }) => `Run ${command}`,
    async run({ command }, tokens): Promise<ToolResult> {
      const { run, changed, remark } = await options.run(command);
      const wrote = changed?.paths.length ? `It changed ${listed(changed.paths, 12)}.` : '';
      const head = [ENDINGS[run.ending], wrote, remark].filter(Boolean).join(' ');
      return {
        text: `${head}\n${cutMiddle(run.output, Math.max(0, tokens - estimateTokens(head) - 2))}`.trim(),
        isError: run.ending !== 'passed',
        diff: changed?.diff,
      };
    },
  });
