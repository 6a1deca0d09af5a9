// What Fixwright offers to other agents, over MCP and in the editor's chat.
import { z } from 'zod';
import { callTool, defineTool, describeTool, type Tool } from '../agent/tool';
import type { ToolResult } from '../domain/conversation';
import { describeProof, failureMessages } from '../domain/proof/describe';
import { listed } from '../domain/text';
import { openTestChanges } from '../domain/proof/verdict';
import { findCode } from './search/find-code';
import { findImpact, type Impact } from './search/impact';
import type { Project } from './project';
import { proveChange, type ChangeToProve } from './prove/prove-change';

const RESULT_TOKENS = 8000;
const MOST_LISTED = 20;

/** What a host brings to one call. */
export interface ToolContext extends Pick<ChangeToProve, 'signal' | 'onActivity' | 'askPermission'> {
  project: Project;
  /** Says how the user can allow commands, after they were not. */
  howToAllow(base: string): string;
  /** For a host that also shows the proof. */
  proveChange?: typeof proveChange;
}

function describeImpact({ path, name, callers, importers, tests }: Impact): string {
  const row = (label: string, items: string[]) => `  ${label}: ${listed(items, MOST_LISTED) || 'none found'}`;
  return [
    name ? `${name} in ${path}` : path,
    row(
      'Callers',
      callers.map((one) => `${one.name || 'top level'} (${one.path}:${one.start})`),
    ),
    row('Importers of the file', importers),
    row('Tests', tests),
  ].join('\n');
}

const locate = (call: () => ToolContext) =>
  defineTool({
    name: 'locate',
    description:
      'Finds the files and lines that an issue is most likely about, best first. It runs none of the project’s code.',
    input: z.object({
      issue: z.string().describe('The issue or question, title first. Error messages and stack traces help.'),
      top: z.int().min(1).max(50).default(10).describe('How many files to list.'),
    }),
    title: () => 'Locate the code',
    async run({ issue, top }) {
      call().onActivity('Searching the index');
      const { files, context } = await findCode(call().project, { text: issue, top });
      const rows = files.map(({ path, reasons }, at) => {
        const ranges = context
          .filter((place) => place.path === path)
          .map(({ start, end }) => `${start}-${end}`);
        return `${at + 1}. ${path}${ranges.length > 0 ? `, lines ${ranges.join(', ')}` : ''}: ${reasons.join('; ')}`;
      });
      return rows.join('\n') || 'No code matches. Name a file, a function or an error message.';
    },
  });

const impact = (call: () => ToolContext) =>
  defineTool({
    name: 'impact',
    description:
      'Lists the callers, importers and tests of a symbol, a file or a diff; with no argument, of the uncommitted changes. It misses calls made by reflection, and runs none of the project’s code.',
    input: z.object({
      symbol: z.string().min(1).optional().describe('A function or class, such as total or Cart.total.'),
      path: z
        .string()
        .min(1)
        .optional()
        .describe('The symbol’s file, or a whole file, relative to the repository.'),
      diff: z
        .string()
        .max(5_000_000)
        .optional()
        .describe('A unified diff that is already applied to the files.'),
      base: z.string().min(1).optional().describe('Take what has changed since this branch or commit.'),
    }),
    title: ({ symbol, path }) => `Find what depends on ${symbol ?? path ?? 'the change'}`,
    async run(request) {
      call().onActivity('Reading the symbol graph');
      const { impacts, total } = await findImpact(call().project, request);
      const more =
        total > impacts.length ? [`And ${total - impacts.length} more. Ask for one symbol or file.`] : [];
      return [...impacts.map(describeImpact), ...more].join('\n');
    },
  });

const prove = (call: () => ToolContext) =>
  defineTool({
    name: 'prove',
    description:
      'Says whether a change is really tested. It runs the project’s tests on a copy, with and without the change. Proven means that a new or changed test fails without it, passes with it, and nothing else broke. Strength then lists the changed lines that no test pins down. It takes from seconds to a few minutes, and changes no file. Report its verdict as it is.',
    input: z.object({
      base: z
        .string()
        .min(1)
        .default('HEAD')
        .describe('The branch or commit before the change. HEAD proves the uncommitted work.'),
      head: z.string().min(1).optional().describe('The end of the change. The saved files, unless named.'),
      issue: z.string().optional().describe('The issue’s text. A failing test that it names must pass.'),
      strength: z.boolean().default(true).describe('Also try mutants of the change, for up to a minute.'),
      full: z.boolean().default(false).describe('Run the whole suite, however long it takes.'),
    }),
    title: ({ base }) =>
      base === 'HEAD' ? 'Prove the uncommitted changes' : `Prove the changes since ${base}`,
    async run({ full, ...change }) {
      const host = call();
      const { project, signal, onActivity } = host;
      let refused: string[] = [];
      const { proof } = await (host.proveChange ?? proveChange)(project, {
        ...change,
        fullSuite: full,
        signal,
        onActivity,
        onRun: ({ command, ending, output }) => project.host.log(`${command}: ${ending}\n${output}`),
        async askPermission(commands) {
          const answer = await host.askPermission(commands);
          if (answer === 'no') refused = commands;
          return answer;
        },
        // Only a person can accept one.
        reviewTestChanges: () => Promise.resolve([]),
      });
      if (refused.length > 0)
        return [
          'Not verified. Nothing was run, because the user has not allowed these commands:',
          ...refused.map((command) => `  ${command}`),
          host.howToAllow(change.base),
        ].join('\n');
      const forTheUser =
        openTestChanges(proof).length > 0
          ? ['Only the user can accept changes to existing tests. Tell them.']
          : [];
      return [...describeProof(proof), ...failureMessages(proof), ...forTheUser].join('\n');
    },
  });

const toolsFor = (call: () => ToolContext): Tool[] => [locate(call), impact(call), prove(call)];

export const AGENT_TOOLS = toolsFor(() => {
  throw new Error('These are only descriptions.');
}).map(describeTool);

/** Whatever the input, the answer is one for a model to act on. It throws only the signal's reason. */
export const callAgentTool = (call: ToolContext, name: string, input: unknown): Promise<ToolResult> =>
  callTool(
    toolsFor(() => call),
    { name, input: JSON.stringify(input ?? {}) },
    { tokens: RESULT_TOKENS, signal: call.signal },
  );
