import type { Definition } from '../../domain/codebase';
import type { Work } from '../../domain/job/work';
import { MAX_TASKS, type Plan, type Task } from '../../domain/job/plan';
import { functionsNamed, likeliestFunction } from '../prompts/relevance';
import type { SourceFile, Sources } from '../prompts/sources';
import { required } from '../stage';

const NAME = /[\w$.]*[\w$](?:\([\w ,.]*\))?/g;

/** The function that the user last named, or else the likeliest. */
function targetIn(file: SourceFile, work: Work): Definition | undefined {
  const said = [...work.planInstructions.toReversed(), work.answer?.text ?? ''].join('\n');
  return (
    functionsNamed(file, said.match(NAME) ?? [])[0] ??
    likeliestFunction(file, required(work, 'understanding').context, required(work, 'intake').text)
  );
}

/** A small model cannot plan. It gets one task for each located file, on one function. */
export async function planBySearch(work: Work, sources: Sources): Promise<Plan> {
  const { problem, files } = required(work, 'understanding');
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
