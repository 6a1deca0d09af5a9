import type { Place } from '../../domain/place';
import type { PromptValues } from '../../models/budget';
import type { Reply } from '../../models/chat';
import { Conversation } from './conversation';
import { Lookups } from './lookups';
import type { Sources } from './sources';
import type { StageContext } from '../stage';

/** Gets edits out of a model. */
export interface Writer {
  /** `miss` says why the last reply did not apply. */
  write(miss?: { reply: string; feedback: string }): Promise<Reply>;
  /** The lines that the model has seen. */
  shown(): Place[];
  /** Whether a reply would pass the test without mending anything. */
  cheats?(reply: string): boolean;
}

const LOOKUP = /^[ \t]*<lookup>(.+)<\/lookup>[ \t]*$/gm;

/** One conversation, in which the model may look things up and is told why an edit missed. */
export function conversingWriter(
  context: StageContext,
  sources: Sources,
  {
    template,
    values,
    code,
    label,
  }: { template: string; values: PromptValues; code: { shown: Place[] }; label: string },
): Writer {
  const conversation = new Conversation(context, template, values);
  const lookups = new Lookups(context, sources);
  return {
    shown: () => [...code.shown, ...lookups.shown],
    async write(miss) {
      if (miss)
        conversation.answer(
          miss.reply,
          `${miss.feedback}\n\nNothing of that reply was kept: the files are as first shown.`,
        );
      for (;;) {
        const reply = await conversation.ask(label, { temperature: miss ? 0.3 : 0 });
        // A reply with code in it is an edit, even if that code holds a look-up tag.
        const pieces = reply.text.split(/^(?:```|<{7}|>{7})/m);
        const requests = [...(pieces.at(-1) ?? '').matchAll(LOOKUP)].map((match) => match[1] ?? '');
        if (pieces.length > 1 || requests.length === 0 || !lookups.allowed) {
          await lookups.remember(requests);
          return reply;
        }
        conversation.answer(reply.text, await lookups.answer(requests, conversation.answerTokens));
      }
    },
  };
}
