import { MAX_ISSUE_CHARACTERS } from '../../domain/issue';
import type { ModelName } from '../../domain/model';
import type { Place } from '../../domain/place';
import { badInput, problemOf } from '../../domain/problem';
import { redact } from '../../domain/redact';
import { SOURCE_NAMES } from '../../domain/research';
import { ChatTurn, type Answering } from '../../domain/stack/chat';
import { snapshotTree } from '../../git/commits';
import { CHAT_PRIORITY, type ChatModel } from '../../models/chat';
import { citationsOf } from '../../stages/shared/research';
import { Sources } from '../../stages/shared/sources';
import { newId } from '../../store/columns';
import type { Project } from '../project';
import { modelsForJob } from '../start-job';
import { readAnswer } from './answer';
import { chatPrompt, type ChatMaterial } from './prompt';

const RESEARCHED_FILES = 4;

export interface AskOptions {
  signal: AbortSignal;
  /** Absent: the planner's. */
  model?: ModelName;
  onProgress?: (answering: Answering) => void;
}

/** A follow-up such as "and who calls it?" names nothing itself, so what the last answer cited is shown again. */
const citedIn = (turn: ChatTurn | undefined): Place[] =>
  (turn?.pieces ?? []).flatMap((piece) => {
    const { path, start, end } = piece.kind === 'citation' ? piece.place : {};
    return path && start && end ? { path, start, end } : [];
  });

async function gather(
  { store, codebase, knowledge, repository: { root } }: Project,
  { stackId, question, model }: { stackId: string; question: string; model: ChatModel },
  signal: AbortSignal,
  say: (label: string) => void,
): Promise<ChatMaterial> {
  const history = store.stacks.turns(stackId).filter(({ reply }) => reply);
  const last = history.at(-1);
  say('Searching the code');
  await codebase.update({ signal });
  const sources = await Sources.at({ root, codebase }, await snapshotTree(root));
  const text = [question, last?.question ?? ''].join('\n\n');
  const found = await codebase.search({ text, contextLines: model.profile.contextLines });
  const places = [...found.context.slice(0, 3), ...citedIn(last), ...found.context.slice(3)];
  const files = await sources.openAll(places.map(({ path }) => path));

  const first = files.slice(0, RESEARCHED_FILES);
  const research = await knowledge.research.consult(
    {
      text: redact(question),
      files: first.map(({ path }) => path),
      code: first.map(({ lines }) => lines.slice(0, 200).join('\n')).join('\n'),
      ownNames: first
        .flatMap(({ definitions }) => definitions.map(({ name }) => name))
        .filter((name) => /.[A-Z_]/.test(name)),
    },
    signal,
    { onSearch: ({ source }) => say(`Researching: ${SOURCE_NAMES[source]}`) },
  );
  return { question, stack: store.stacks.get(stackId), history, sources, files, places, research };
}

/**
 * Answers a question about the checkout's files as they are, in a stack's chat. The question is stored first, and the
 * turn then says how it ended: a cancelled one keeps what had arrived.
 */
export async function ask(
  project: Project,
  stackId: string,
  question: string,
  options: AskOptions,
): Promise<ChatTurn> {
  const { store, host, engine } = project;
  const { signal, onProgress } = options;
  if (!question.trim()) throw badInput('The question is empty.');
  if (question.length > MAX_ISSUE_CHARACTERS) throw badInput('The question is too long. Shorten its logs.');
  let turn = ChatTurn.parse({ id: newId(), question: question.trim() });
  store.stacks.addTurn(store.stacks.get(stackId).id, turn);

  let streamed = '';
  const say = (label: string) => onProgress?.({ turnId: turn.id, label, text: streamed });
  let material: ChatMaterial | undefined;
  try {
    say('Reaching the model');
    const model = await host.models.open((await modelsForJob(project, options.model)).planner);
    material = await gather(project, { stackId, question: turn.question, model }, signal, say);
    const { messages, shown, notices } = chatPrompt(model.profile, material);
    turn = { ...turn, model: model.name, shown, notices, searches: material.research.searches };
    const onText = (delta: string) => {
      streamed += delta;
      say('Answering');
    };
    const reply = await model.complete(
      { messages, maxTokens: model.profile.replyTokens, temperature: 0.2 },
      { signal, priority: CHAT_PRIORITY, onText, onWaiting: say },
    );
    if (reply.finish === 'length') notices.push('The answer was cut off at the model’s limit.');
    turn = { ...turn, reply: redact(reply.text), usage: reply.usage, ending: 'answered' };
  } catch (error) {
    const problem = problemOf(error);
    turn = signal.aborted
      ? { ...turn, reply: redact(streamed), ending: 'cancelled' }
      : {
          ...turn,
          reply: redact(streamed),
          ending: 'failed',
          problem: { ...problem, message: redact(problem.message) },
        };
  }
  if (material) {
    const numbers = [...turn.reply.matchAll(/(?<![\w\]])\[(\d{1,2})\]|(?<=\d\])\[(\d{1,2})\]/g)].map(
      ([, one, next]) => Number(one ?? next),
    );
    const documents = citationsOf(material.research.findings, numbers);
    turn = { ...turn, ...(await readAnswer(material.sources, turn.reply)), documents };
  }
  store.stacks.updateTurn(turn);
  engine.changed();
  return turn;
}
