import { directModel } from '../../agent/direct-model';
import { runLoop, type LoopTask } from '../../agent/loop';
import { detectChecks } from '../../checks/detect';
import { Provers } from '../../checks/provers';
import { findSandbox } from '../../checks/sandbox/sandbox';
import { totalUsage, type Usage } from '../../domain/model';
import type { Place } from '../../domain/place';
import { redact } from '../../domain/redact';
import type { ChatTurn } from '../../domain/stack/chat';
import { CHAT_PRIORITY, type ChatModel } from '../../models/chat';
import { readingTools } from '../../stages/tools/reading-tools';
import type { Project } from '../project';

export interface ChatQuestion extends Pick<LoopTask<unknown>, 'prompt' | 'images'> {
  /** The commit that it is about, and the files there that it most concerns. */
  commit: string;
  paths: string[];
  /** What the prompt showed when it was last fitted. */
  code: { shown: Place[] };
}

/** The calls that answer one question. What they have brought so far can be stored however they end. */
export class Exchange {
  private text = '';
  private shown: Place[] = [];
  private readonly usages: Usage[] = [];
  private readonly notices = new Set<string>();

  constructor(
    private readonly signal: AbortSignal,
    private readonly onProgress: (label: string, text: string) => void,
  ) {}

  get soFar(): Pick<ChatTurn, 'reply' | 'shown' | 'notices' | 'usage'> {
    const usage = this.usages.length > 0 ? totalUsage(this.usages) : undefined;
    return { reply: redact(this.text), shown: this.shown, notices: [...this.notices], usage };
  }

  async run(
    project: Project,
    chat: ChatModel,
    { prompt, images, commit, paths, code }: ChatQuestion,
  ): Promise<void> {
    const { host, store, repository, stateFolder, codebase } = project;
    const { signal } = this;
    const activity = (label: string) => this.onProgress(label, (this.text = ''));
    const model = directModel(chat, {
      signal,
      priority: CHAT_PRIORITY,
      onAsk: activity,
      onText: (delta) => this.onProgress('Answering', (this.text += delta)),
      onWaiting: (why) => this.onProgress(why, this.text),
      onUsage: (usage) => this.usages.push(usage),
    });
    const foundSandbox = await findSandbox(host.home, host.settings().sandbox);
    const context = {
      model,
      signal,
      activity,
      notice: (text: string) => this.notices.add(text),
      root: repository.root,
      codebase,
      foundSandbox,
      isAllowed: (command: string) => store.runs.isAllowed(command),
      provers: new Provers({ repository, stateFolder, signal, onActivity: activity, onRun: () => undefined }),
    };
    // An error in the project's configuration must not keep a question from its answer.
    const checks =
      foundSandbox.sandbox && (await detectChecks(repository.root, commit).catch(() => undefined));
    const read: Place[] = [];
    try {
      await runLoop(context, {
        label: 'Answering',
        prompt,
        images,
        tools: readingTools(context, {
          commit,
          checks,
          paths,
          numbered: true,
          onShown: (place) => read.push(place),
        }),
        judge: ({ reply, finish }) => {
          if (finish === 'length') this.notices.add('The answer was cut off at the model’s limit.');
          return { value: (this.text = reply) };
        },
      });
    } finally {
      this.shown = [...code.shown, ...read];
    }
  }
}
