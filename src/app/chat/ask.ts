import type { Place } from '../../domain/place';
import { redact } from '../../domain/redact';
import { SOURCE_NAMES } from '../../domain/research';
import type { ChatTurn } from '../../domain/stack/chat';
import { commitAlone } from '../../git/commits';
import { snapshotCheckout } from '../../git/snapshot';
import type { ChatModel } from '../../models/chat';
import { aboutFiles } from '../../stages/prompts/research';
import { Sources } from '../../stages/prompts/sources';
import type { Project } from '../project';
import { modelsForJob } from '../jobs/start';
import { chatPrompt, type ChatMaterial } from './prompt';
import { takeTurn, type AskOptions, type ChatTopic } from './turn';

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

/** Answers a question about the checkout's files as they are, in a stack's chat. */
export function ask(project: Project, stackId: string, text: string, options: AskOptions): Promise<ChatTurn> {
  const { stacks } = project.store;
  const subject: ChatTopic = {
    add: (turn) => stacks.addTurn(stacks.get(stackId).id, turn),
    update: (turn) => stacks.updateTurn(turn),
    planner: async () => (await modelsForJob(project)).planner,
    async prepare(question, model, say) {
      const material = await gather(project, { stackId, question, model }, options.signal, say);
      const { sources, research, files } = material;
      const paths = files.slice(0, 1).map(({ path }) => path);
      return { ...chatPrompt(model.profile, material), sources, research, paths };
    },
  };
  return takeTurn(project, subject, text, options);
}
