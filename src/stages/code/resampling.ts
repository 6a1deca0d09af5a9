import type { Task } from '../../domain/plan';
import { listPart } from '../../models/budget';
import { Conversation } from '../shared/conversation';
import { codePart, surroundings, wholeFile } from '../shared/excerpts';
import { issuePart } from '../shared/issue';
import type { Sources } from '../shared/sources';
import type { StageContext } from '../stage';
import { describeNote, targetsIn } from './payload';
import rewriteTemplate from './rewrite.md';
import type { Writer } from '../shared/writer';

const RESAMPLING_TEMPERATURE = 0.8;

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
