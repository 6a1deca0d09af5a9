import type { Place } from '../../domain/place';
import type { Task } from '../../domain/plan';
import { listPart } from '../../models/budget';
import type { Reply } from '../../models/chat';
import { Conversation } from '../shared/conversation';
import { codePart, surroundings, wholeFile } from '../shared/excerpts';
import { issuePart } from '../shared/issue';
import { Lookups } from '../shared/lookups';
import type { Sources } from '../shared/sources';
import type { StageContext } from '../stage';
import template from './code.md';
import { describeNote, payloadFor, targetsIn } from './payload';
import rewriteTemplate from './rewrite.md';

/** Gets edits out of a model. */
export interface Writer {
  /** `miss` says why the last reply did not apply. */
  write(miss?: { reply: string; feedback: string }): Promise<Reply>;
  /** The lines that the model has seen. */
  shown(): Place[];
}

const LOOKUP = /^[ \t]*<lookup>(.+)<\/lookup>[ \t]*$/gm;
const RESAMPLING_TEMPERATURE = 0.8;

/** One conversation, in which the model may look things up and is told why an edit missed. */
export async function conversingWriter(context: StageContext, sources: Sources, task: Task): Promise<Writer> {
  const { values, code } = await payloadFor(context, sources, task);
  const conversation = new Conversation(context, template, values);
  const lookups = new Lookups(context, sources);
  return {
    shown: () => [...code.shown, ...lookups.shown],
    async write(miss) {
      if (miss)
        conversation.answer(
          miss.reply,
          `${miss.feedback}\n\nNothing was written. Send all of the task's edits again.`,
        );
      for (;;) {
        const reply = await conversation.ask('Writing the change', { temperature: miss ? 0.3 : 0 });
        // A reply with code in it is an edit, even if that code holds a look-up tag.
        const requests = /^(```|<{7})/m.test(reply.text)
          ? []
          : [...reply.text.matchAll(LOOKUP)].map((match) => match[1] ?? '');
        if (requests.length === 0 || !lookups.allowed) return reply;
        conversation.answer(reply.text, await lookups.answer(requests, conversation.answerTokens));
      }
    },
  };
}

/**
 * A small model learns nothing from feedback and gets lost in a long prompt. It sees one function, has its reply
 * started for it, and is sampled afresh, in other words each time. Undefined if the task names no function or small file.
 */
export async function resamplingWriter(
  context: StageContext,
  sources: Sources,
  task: Task,
): Promise<Writer | undefined> {
  const { job, model } = context;
  const [file] = await sources.openAll(task.files.map(({ path }) => path));
  const [target] = file ? targetsIn(file, task, job.work.notes) : [];
  if (!file || !target) return undefined;
  const place = { path: file.path, start: target.start, end: target.end };
  const optional = [wholeFile(file), surroundings(place), surroundings(place, 5)];
  const lines = Math.min(model.profile.contextLines, place.end - place.start + 41);
  const code = codePart({ files: [file], needed: [place], optional, lines, about: '', numbered: false }, 0.6);
  const notes = [task.detail, ...job.work.notes.map(describeNote)].filter(Boolean);
  let tries = 0;
  return {
    shown: () => code.shown,
    write() {
      const conversation = new Conversation(context, rewriteTemplate, {
        code,
        notes: listPart('the notes', notes, 0.1),
        issue: issuePart(job, 0.3),
        target: `function \`${target.name}\``,
        codeFirst: tries % 2 === 0,
      });
      return conversation.ask('Writing the change', {
        temperature: tries++ < 2 ? 0 : RESAMPLING_TEMPERATURE,
        prefill: `\`\`\`${file.language ?? ''}\n`,
        stop: ['\n```'],
      });
    },
  };
}
