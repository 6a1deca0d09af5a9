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
  /** Each reply is a fresh sample of one function, and feedback is not read. */
  rewritesFunction?: true;
  /** Whether a reply would pass the test without fixing anything. */
  cheats?(reply: string): boolean;
}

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
  const lookups = Lookups.forStep(context, sources);
  return {
    shown: () => [...code.shown, ...lookups.shown],
    write(miss) {
      if (miss)
        conversation.answer(
          miss.reply,
          `${miss.feedback}\n\nNothing of that reply was kept: the files are as first shown.`,
        );
      return lookups.askThrough(conversation, label, { temperature: miss ? 0.3 : 0 });
    },
  };
}
