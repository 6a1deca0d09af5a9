import { MAX_ISSUE_CHARACTERS } from '../../domain/issue';
import type { ModelName } from '../../domain/model';
import type { Place } from '../../domain/place';
import { badInput, problemOf } from '../../domain/problem';
import { redact } from '../../domain/redact';
import { SOURCE_NAMES } from '../../domain/research';
import { ChatTurn, type Answering } from '../../domain/stack/chat';
import { commitAlone } from '../../git/commits';
import { snapshotCheckout } from '../../git/snapshot';
import type { ChatModel } from '../../models/chat';
import { aboutFiles, citationsOf } from '../../stages/shared/research';
import { Sources } from '../../stages/shared/sources';
import { newId } from '../../store/columns';
import type { Project } from '../project';
import { modelsForJob } from '../start-job';
import { readAnswer } from './answer';
import { Exchange } from './exchange';
import { chatPrompt, type ChatMaterial } from './prompt';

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
  const { tree } = await snapshotCheckout(root);
  const sources = await Sources.at({ root, codebase }, await commitAlone(root, tree));
  const text = [question, last?.question ?? ''].join('\n\n');
  const found = await codebase.search({ text, contextLines: model.profile.contextLines });
  const places = [...found.context.slice(0, 3), ...citedIn(last), ...found.context.slice(3)];
  const files = await sources.openAll(places.map(({ path }) => path));

  const research = await knowledge.research.consult(
    { text: redact(question), ...aboutFiles(files) },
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

  const say = (label: string, text = '') => onProgress?.({ turnId: turn.id, label, text });
  const exchange = new Exchange(signal, say);
  let material: ChatMaterial | undefined;
  try {
    say('Reaching the model');
    const model = await host.models.open((await modelsForJob(project, options.model)).planner);
    material = await gather(project, { stackId, question: turn.question, model }, signal, say);
    turn = { ...turn, model: model.name, searches: material.research.searches };
    const paths = material.files.slice(0, 1).map(({ path }) => path);
    await exchange.run(project, model, {
      ...chatPrompt(model.profile, material),
      commit: material.sources.commit,
      paths,
    });
    turn = { ...turn, ending: 'answered' };
  } catch (error) {
    const problem = problemOf(error);
    turn = signal.aborted
      ? { ...turn, ending: 'cancelled' }
      : { ...turn, ending: 'failed', problem: { ...problem, message: redact(problem.message) } };
  }
  turn = { ...turn, ...exchange.soFar };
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
