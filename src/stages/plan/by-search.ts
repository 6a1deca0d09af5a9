import type { Definition } from '../../domain/codebase';
import type { Work } from '../../domain/job';
import { MAX_TASKS, type Plan, type Task } from '../../domain/plan';
import { definitionsNamed, functionsAt, type SourceFile, type Sources } from '../shared/sources';
import { settled } from '../stage';

/** A name counts where it is written as code. In prose, "next" or "value" is no function. */
const NAME_IN_REPORT = /[\w$]+\([\w ,.]*\)|[\w$]+(?=[(`])|\b[a-z\d]*[a-z\d][A-Z_]\w+/g;
const NAME_IN_ANSWER = /[\w$.]*[\w$](?:\([\w ,.]*\))?/g;

/** The function that the user named, or else the best found of those that the issue names, or else the best found. */
function targetIn(file: SourceFile, work: Work): Definition | undefined {
  const functionsNamed = (text: string, pattern: RegExp) =>
    [...new Set(text.match(pattern))]
      .flatMap((name) => definitionsNamed(file, name))
      .filter(({ kind }) => kind === 'function');
  const found = settled(work, 'understanding')
    .context.filter(({ path }) => path === file.path)
    .flatMap((place) => functionsAt(file, place));
  const said = [...work.planInstructions.toReversed(), work.answer?.text ?? ''].join('\n');
  const named = functionsNamed(settled(work, 'intake').text, NAME_IN_REPORT);
  return (
    functionsNamed(said, NAME_IN_ANSWER)[0] ??
    found.find((one) => named.includes(one)) ??
    named[0] ??
    found[0]
  );
}

/** A small model cannot plan. It gets one task for each located file, on one function. */
export async function planBySearch(work: Work, sources: Sources): Promise<Plan> {
  const { problem, files } = settled(work, 'understanding');
  const taskFor = async (path: string): Promise<Task> => {
    const file = await sources.open(path);
    const target = file && targetIn(file, work);
    const functions = target ? [{ name: target.qualifiedName, start: target.start }] : [];
    return {
      title: `Change ${target?.qualifiedName ?? path}`,
      detail: work.planInstructions.join('\n'),
      files: [{ path, action: 'change', functions }],
      doneWhen: 'It behaves as the issue asks.',
    };
  };
  const tasks = await Promise.all(files.slice(0, MAX_TASKS).map(taskFor));
  return { summary: problem, tasks, risks: [], tests: ['The case that the issue describes.'], commands: [] };
}
