import type { Codebase } from '../../codebase/codebase';
import { totalUsage, type Usage } from '../../domain/model';
import type { Place } from '../../domain/place';
import { redact } from '../../domain/redact';
import type { ChatTurn } from '../../domain/stack/chat';
import { CHAT_PRIORITY, type ChatModel } from '../../models/chat';
import type { Speaker } from '../../stages/shared/conversation';
import { Lookups } from '../../stages/shared/lookups';
import { openConversation, type ChatMaterial } from './prompt';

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

  async run(model: ChatModel, codebase: Codebase, material: ChatMaterial): Promise<void> {
    const speaker = this.speakerFor(model);
    const { conversation, code } = openConversation(speaker, material);
    const activity = (label: string) => {
      this.text = '';
      this.onProgress(label, '');
    };
    const lookups = new Lookups({ ...speaker, codebase, activity }, material.sources, {
      memoryTools: [],
      numbered: true,
    });
    try {
      const reply = await lookups.askThrough(conversation, 'Answering', { temperature: 0.2 });
      this.text = reply.text;
      if (reply.finish === 'length') this.notices.add('The answer was cut off at the model’s limit.');
    } finally {
      this.shown = [...code.shown, ...lookups.shown];
    }
  }

  private speakerFor(model: ChatModel): Speaker {
    const { profile } = model;
    const ask: Speaker['model']['ask'] = async (label, request) => {
      const reply = await model.complete(
        { ...request, maxTokens: profile.replyTokens },
        {
          signal: this.signal,
          priority: CHAT_PRIORITY,
          onText: (delta) => this.onProgress(label, (this.text += delta)),
          onWaiting: (why) => this.onProgress(why, this.text),
        },
      );
      this.usages.push(reply.usage);
      return reply;
    };
    return { model: { profile, ask }, notice: (text) => this.notices.add(text) };
  }
}
