import type { StandInReply, StandInRequest } from './model-server';
import { promptNameOf, type PromptName } from './prompt-names';

type Answer = string | object;
type Source = Answer | ((request: StandInRequest) => Answer | Promise<Answer>);

export type { PromptName };

export const promptOf = (request: StandInRequest) =>
  request.messages.find(({ role }) => role === 'user').content;

export const nameOf = (request: StandInRequest) => promptNameOf(promptOf(request));

/** What is left to write of `code` when the reply was started with its first lines. */
export function continuing({ messages }: StandInRequest, code: string) {
  const { role, content } = messages.at(-1);
  const started = role === 'assistant' ? content.slice(content.indexOf('\n') + 1) : '';
  return code.startsWith(started) ? code.slice(started.length) : code;
}

/** A search-and-replace edit, as a model writes one. */
export const edit = (path: string, search: string, replace: string) =>
  `${path}\n\`\`\`\n<<<<<<< SEARCH\n${search}\n=======\n${replace}\n>>>>>>> REPLACE\n\`\`\`\n`;

/** A reply that calls tools, each given as its name and its input. */
export const calls = (...list: [name: string, input?: object | string][]) => ({
  calls: list.map(([name, input = {}]) => ({ name, input })),
});

/** What the tools of the last reply answered. */
export const resultsIn = ({ messages }: StandInRequest) =>
  messages
    .slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1)
    .map(({ content }) => content);

/** A plan's task, as a model writes one. */
export const task = (title: string, files: Record<string, string[] | 'create' | 'delete'>, more = {}) => ({
  title,
  detail: `${title}.`,
  files: Object.entries(files).map(([path, what]) =>
    Array.isArray(what) ? { path, action: 'change', functions: what } : { path, action: what, functions: [] },
  ),
  after: [],
  doneWhen: 'It works.',
  ...more,
});

/**
 * The `reply` of a stand-in server that plays a model through a job on `files`.
 *
 * An answer is text, a `StandInReply` (it has `text` or `calls`), fields that replace those of the usual JSON answer,
 * or a function of the request. A list is used in turn, and its last item from then on.
 * `diagnose: { confidence: 30 }` makes the job ask its question.
 */
export function script(files: string[], answers: Partial<Record<PromptName, Source | Source[]>> = {}) {
  const usual: Partial<Record<PromptName, object>> = {
    summarise: { language: 'English', summary: 'Something is wrong.', type: 'bug', keywords: [], areas: [] },
    chooseFiles: { places: files.map((path) => ({ path, functions: [] })) },
    diagnose: {
      problem: 'The code does not do what the issue asks.',
      files,
      confidence: 100,
      question: 'Which one do you mean?',
      suggestions: ['The first', 'The second'],
    },
    plan: {
      summary: 'Correct it.',
      tasks: [task('Correct it', Object.fromEntries(files.map((path) => [path, []])))],
      risks: [],
      tests: ['The case in the issue.'],
    },
    review: { summary: 'It does what the plan says.', notes: [] },
  };
  const asked = {};
  return async (request: StandInRequest): Promise<string | StandInReply> => {
    const name = nameOf(request);
    const sources = [answers[name] ?? {}].flat();
    asked[name] = (asked[name] ?? 0) + 1;
    const source = sources[Math.min(asked[name], sources.length) - 1];
    const answer = typeof source === 'function' ? await source(request) : source;
    if (typeof answer === 'string') return continuing(request, answer);
    return 'text' in answer || 'calls' in answer ? answer : JSON.stringify({ ...usual[name], ...answer });
  };
}
