import { MAX_ISSUE_CHARACTERS } from '../../domain/issues/issue';
import type { ModelName } from '../../domain/model';
import { badInput, problemOf } from '../../domain/problem';
import { redact } from '../../domain/redact';
import type { Research } from '../../domain/research';
import { ChatTurn, type Answering } from '../../domain/stack/chat';
import type { ChatModel } from '../../models/chat';
import { citationsOf } from '../../stages/prompts/research';
import type { Sources } from '../../stages/prompts/sources';
import { newId } from '../../store/columns';
import type { Project } from '../project';
import { readAnswer } from './answer';
import { Exchange, type ChatQuestion } from './exchange';

export interface AskOptions {
  signal: AbortSignal;
  /** Absent: the planner's. */
  model?: ModelName;
  onProgress?: (answering: Answering) => void;
}

type Prepared = Omit<ChatQuestion, 'commit'> & { sources: Sources; research?: Research };

/** What a question is about, and where it is kept. */
export interface ChatTopic {
  add(turn: ChatTurn): void;
  update(turn: ChatTurn): void;
  planner(): ModelName | Promise<ModelName>;
  prepare(question: string, model: ChatModel, say: (label: string) => void): Promise<Prepared>;
}

const numbersCitedIn = (reply: string) =>
  [...reply.matchAll(/(?<![\w\]])\[(\d{1,2})\]|(?<=\d\])\[(\d{1,2})\]/g)].map(([, one, next]) =>
    Number(one ?? next),
  );

/** The question is stored first, and the turn then says how it ended: a cancelled one keeps what had arrived. */
export async function takeTurn(
  project: Project,
  subject: ChatTopic,
  question: string,
  options: AskOptions,
): Promise<ChatTurn> {
  const { signal, onProgress } = options;
  if (!question.trim()) throw badInput('The question is empty.');
  if (question.length > MAX_ISSUE_CHARACTERS) throw badInput('The question is too long. Shorten its logs.');
  let turn = ChatTurn.parse({ id: newId(), question: question.trim() });
  subject.add(turn);

  const say = (label: string, text = '') => onProgress?.({ turnId: turn.id, label, text });
  const exchange = new Exchange(signal, say);
  let prepared: Prepared | undefined;
  try {
    say('Connecting to the model');
    const model = await project.host.models.open(options.model ?? (await subject.planner()));
    prepared = await subject.prepare(turn.question, model, say);
    turn = { ...turn, model: model.name, searches: prepared.research?.searches ?? [] };
    await exchange.run(project, model, { ...prepared, commit: prepared.sources.commit });
    turn = { ...turn, ending: 'answered' };
  } catch (error) {
    const problem = problemOf(error);
    turn = signal.aborted
      ? { ...turn, ending: 'cancelled' }
      : { ...turn, ending: 'failed', problem: { ...problem, message: redact(problem.message) } };
  }
  turn = { ...turn, ...exchange.soFar };
  if (prepared) {
    const documents = citationsOf(prepared.research?.findings ?? [], numbersCitedIn(turn.reply));
    turn = { ...turn, ...(await readAnswer(prepared.sources, turn.reply)), documents };
  }
  subject.update(turn);
  project.engine.changed();
  return turn;
}
