import { hasTools } from '../../domain/model';
import { describeGap, type Gap } from '../../domain/proof/strength';
import { fenced } from '../../domain/text';
import { editInstructions } from '../../edits/format';
import { patchBetween } from '../../git/changes';
import { listPart, textPart } from '../../models/budget';
import { describeNote } from '../code/payload';
import { styleOf } from '../reproduce/prompt';
import { conventionsPart } from '../prompts/conventions';
import { codePart, surroundings, wholeFile } from '../prompts/excerpts';
import { issuePart } from '../prompts/issue';
import { promptFrom } from '../prompts/prompt';
import { formatFor } from '../tools/reply-edits';
import { functionsAt, type Sources } from '../prompts/sources';
import type { StageContext } from '../stage';
import template from './strengthen.md';

export interface GapBrief {
  base: string;
  gaps: Gap[];
  runner: string;
  /** The test files to add to, best first. */
  related: string[];
}

export async function gapsPrompt(context: StageContext, sources: Sources, brief: GapBrief) {
  const { job, root, model } = context;
  const { base, gaps, runner, related } = brief;
  const files = await sources.openAll(gaps.map(({ path }) => path));
  const tests = await sources.openAll(related.slice(0, 1));
  const places = gaps.map(({ path, line }) => ({ path, start: line, end: line }));
  const functions = files.flatMap((file) =>
    places
      .filter(({ path }) => path === file.path)
      .flatMap((place) =>
        functionsAt(file, place).map(({ start, end }) => ({ path: file.path, start, end })),
      ),
  );
  const code = codePart(
    {
      files: [...files, ...tests],
      needed: [...places.map((place) => surroundings(place, 5)), ...tests.flatMap(styleOf)],
      optional: [...functions, ...tests.map(wholeFile)],
      lines: model.profile.contextLines,
      about: gaps.map(({ reason }) => reason).join('\n'),
      numbered: true,
      canBeRead: hasTools(model.profile),
    },
    0.4,
  );
  const patch = await patchBetween(root, base, sources.commit, { context: 1 });
  const notes = job.work.notes.filter(({ from }) => from === 'user');
  const values = {
    gaps: listPart(
      'the gaps',
      gaps.map((gap) => `- ${describeGap(gap)}`),
      0.1,
    ),
    notes: listPart('the notes', notes.map(describeNote), 0.05),
    issue: issuePart(context, 0.15),
    diff: textPart('the change', fenced(patch.trimEnd(), 'diff'), 0.2),
    code,
    conventions: await conventionsPart(sources, related.slice(0, 1)),
    place: related[0]
      ? `Add yours to ${related[0]}, unless they plainly belong elsewhere.`
      : 'Put yours in a new file, named and placed as the project’s tests are.',
    source: job.testsFor ? 'what the change’s names, comments and tests say that it is for' : 'the issue',
    runner,
    format: formatFor(model.profile) && editInstructions('search-replace'),
    hasTools: hasTools(model.profile),
  };
  return { prompt: promptFrom(context, template, values), code };
}
