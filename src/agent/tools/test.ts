import { z } from 'zod';
import type { ToolResult } from '../../domain/conversation';
import type { Run } from '../../domain/proof/proof';
import { cutMiddle } from '../../models/budget';
import { defineTool } from '../tool';
import { pathInside } from './files';

const MAX_FILES = 30;
const EXPLAINED_FAILURES = 5;
const NAMED_FAILURES = 30;

const ENDINGS: Record<Run['ending'], string> = {
  passed: 'passed',
  failed: 'failed',
  'timed-out': 'was stopped at its time limit',
  'not-started': 'could not start',
};

function describeRun({ command, purpose, ending, output, tests }: Run, tokens: number): string {
  const results = tests?.filter(({ isGroup }) => !isGroup) ?? [];
  const count = (status: string) => results.filter((test) => test.status === status).length;
  const failed = results.filter(({ status }) => status === 'failed');
  const told = (head: string) => `${head}\n${cutMiddle(output, tokens)}`;
  if (purpose === 'build') return told(`No test ran, because \`${command}\` ${ENDINGS[ending]}.`);
  if (!tests) return told(`\`${command}\` ${ENDINGS[ending]}, and reported no single tests.`);
  if (count('passed') + failed.length === 0)
    return told(`No test ran (${count('skipped')} skipped): \`${command}\` ${ENDINGS[ending]}.`);

  const counts = `${count('passed')} passed, ${failed.length} failed, ${count('skipped')} skipped.`;
  if (failed.length === 0 && ending !== 'passed') return told(`${counts} But the run ${ENDINGS[ending]}.`);
  const each = Math.floor(tokens / (Math.min(failed.length, EXPLAINED_FAILURES) + 1));
  const failures = failed.slice(0, NAMED_FAILURES).map(({ name, path, message = '' }, index) => {
    const why = index < EXPLAINED_FAILURES ? `\n${cutMiddle(message, each)}` : '';
    return `FAILED ${name}${path && path !== name ? ` (in ${path})` : ''}${why}`;
  });
  const stopped = ending === 'timed-out' ? ` The run ${ENDINGS[ending]}.` : '';
  return [counts + stopped, ...failures].join('\n');
}

/** `runTests` chooses the files if it is given none, and throws if they cannot be run. */
export const testTool = (runTests: (paths: string[]) => Promise<Run[]>) =>
  defineTool({
    name: 'test',
    description: 'Runs these test files, or without `paths` those nearest to the change.',
    input: z.object({
      paths: z.preprocess((paths) => [paths].flat(), z.array(z.string()).max(MAX_FILES)).optional(),
    }),
    title: ({ paths = [] }) => `Test ${paths.join(', ') || 'the change'}`,
    async run({ paths = [] }, tokens): Promise<ToolResult> {
      // A runner's own way to name one test.
      const runs = await runTests(paths.map((path) => pathInside(path.replace(/::.*/s, ''))));
      const text = runs.map((run) => describeRun(run, Math.floor((tokens * 0.8) / runs.length))).join('\n\n');
      return { text, isError: runs.some(({ ending }) => ending !== 'passed') };
    },
  });
