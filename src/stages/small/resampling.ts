import type { Turn } from '../../agent/model';
import { tokenBudgetFor } from '../../agent/token-budget';
import { startOf } from '../../domain/job/candidate';
import type { Definition } from '../../domain/codebase';
import type { Message } from '../../domain/conversation';
import type { Place } from '../../domain/place';
import type { Task } from '../../domain/job/plan';
import { estimateTokens, listPart } from '../../models/budget';
import type { BrokenTest } from '../code/broken-tests';
import { failureValues, mentionsIn } from '../code/failures';
import { describeNote, targetsIn } from '../code/payload';
import { codePart, surroundings, wholeFile } from '../prompts/excerpts';
import { issuePart } from '../prompts/issue';
import { promptFrom } from '../prompts/prompt';
import type { SourceFile, Sources } from '../prompts/sources';
import { required, type StageContext } from '../stage';
import { hardCodesExample } from './cheats';
import template from './rewrite.md';

/** Gets one rewrite of a function after another. */
export interface Sampler {
  sample(): Promise<Turn>;
  /** The lines that the model has seen. */
  shown: Place[];
  /** Whether a reply would pass the issue's test without fixing anything. */
  cheats(reply: string): boolean;
}

const RESAMPLING_TEMPERATURE = 0.8;
const SURROUNDING_LINES = 40;
const RELATED_LINES = 120;
/** A longer function has too much that tests may not cover to be rewritten from scratch. */
const MAX_LINES_FROM_SCRATCH = 25;
/** For each round, how much of a function stays when the rest is rewritten. */
const KEPT_SHARES = [0.5, 0, 0];
/** The candidates before this one change the function in one place. */
const FIRST_FROM_SCRATCH = 3;
/** In Python, what follows the function at the margin is a copy of its neighbours, or a demonstration. */
const PYTHON_STOPS = ['\n"""', '\nprint(', '\n#'];

/** The number of a function's lines up to its body; undefined if that cannot be told. */
function headLength(lines: string[], name: string): number | undefined {
  const named = lines.findIndex((line) => line.includes(name));
  const last = lines.findIndex((line, index) => index >= named && /[:{]\s*$/.test(line));
  return named >= 0 && last >= 0 && last < lines.length - 1 ? last + 1 : undefined;
}

/** The file with the function's body left out, and where the function then is. */
function withoutBody(file: SourceFile, { start, end }: Definition, head: number) {
  const [first = '', ...body] = file.lines.slice(start - 1 + head, end);
  const closing = /^\s*\}/.test(body.at(-1) ?? '') ? body.slice(-1) : [];
  const stub = [first.replace(/\S.*|$/, '...'), ...closing];
  const lines = file.lines.toSpliced(start - 1 + head, body.length + 1, ...stub);
  return { file: { ...file, lines }, end: start - 1 + head + stub.length };
}

function excerptOf(file: SourceFile, start: number, end: number, contextLines: number) {
  const place = { path: file.path, start, end };
  const optional = [wholeFile(file), surroundings(place), surroundings(place, 5)];
  const lines = Math.min(contextLines, end - start + 1 + SURROUNDING_LINES);
  return codePart({ files: [file], needed: [place], optional, lines, about: '', numbered: false }, 0.6);
}

/**
 * A small model learns nothing from feedback and gets lost in a long prompt. It sees one function, has its reply
 * started for it, and is sampled again on the same prompt, which costs no reading. It tends to copy the bug with the
 * rest. So, where a test can judge guesses, it is made to change the function in one place, and later to write it
 * with the body hidden.
 * Undefined if the task names no function, or one too long for a reply.
 */
export async function samplerFor(
  context: StageContext,
  sources: Sources,
  task: Task,
  broken: BrokenTest[],
): Promise<Sampler | undefined> {
  const { job, model } = context;
  const { round, candidate } = job.cursor;
  const isUnfixed = sources.commit === startOf(job);
  const open = job.work.notes.filter(({ from }) => from !== 'tests' || !isUnfixed);
  const [file] = await sources.openAll(task.files.map(({ path }) => path));
  const [target] = file ? targetsIn(file, task, open) : [];
  if (!file || !target) return undefined;

  const { name, start, end } = target;
  const lines = file.lines.slice(start - 1, end);
  if (estimateTokens(lines.join('\n')) > model.profile.replyTokens) return undefined;
  const head = headLength(lines, name);
  const mayGuess = job.work.reproduction !== undefined && isUnfixed && open.length === 0;
  const mayHide = mayGuess && candidate >= FIRST_FROM_SCRATCH && lines.length <= MAX_LINES_FROM_SCRATCH;
  const hidden = mayHide && head ? withoutBody(file, target, head) : undefined;
  const code = excerptOf(hidden?.file ?? file, start, hidden?.end ?? end, model.profile.contextLines);
  // The reproduction only repeats the issue.
  const isOther = (path: string) => path !== file.path && !job.work.reproduction?.paths.includes(path);
  const { related } = await failureValues(job.work, sources, {
    broken,
    mentions: mentionsIn(job.work.notes, sources).filter(({ path }) => isOther(path)),
    lines: RELATED_LINES,
  });
  const { system, firstPrompt } = tokenBudgetFor(model.profile, []);
  const { text, leftOut } = promptFrom(context, template, {
    code,
    notes: listPart('the notes', [task.detail, ...open.map(describeNote)].filter(Boolean), 0.1),
    issue: issuePart(context, 0.3),
    related,
    name,
    fromScratch: hidden !== undefined,
  })(firstPrompt);
  for (const label of leftOut) context.notice(`Part of ${label} was left out to fit the model’s window.`);
  const messages: Message[] = [system, { role: 'user', text }];
  const conversation = model.converse();
  const share = hidden ? (KEPT_SHARES[round - 1] ?? 0) : 0;
  const opening = lines.slice(0, Math.max(head ?? 0, Math.round(lines.length * share))).join('\n');
  const fence = `\`\`\`${file.language ?? ''}\n`;
  const draft = mayGuess && candidate < FIRST_FROM_SCRATCH ? `${fence}${lines.join('\n')}\n` : undefined;
  let tries = 0;
  return {
    shown: hidden ? [{ path: file.path, start, end }] : code.shown,
    cheats: (reply) => hardCodesExample(required(job.work, 'intake').text, name, file.language, lines, reply),
    sample() {
      const isFirst = tries++ === 0;
      const request = {
        messages,
        temperature: isFirst && round === 1 && (candidate === 1 || hidden) ? 0 : RESAMPLING_TEMPERATURE,
        prefill: fence + opening.trimEnd(),
        draft,
        stop: ['\n```', ...(file.language === 'python' ? PYTHON_STOPS : [])],
      };
      return conversation.ask('Writing the change', request, { added: isFirst ? messages : [] });
    },
  };
}
