import { actOnStack } from '../../../src/app/stacks/act-on-stack';
import { advanceStack } from '../../../src/app/stacks/advance';
import { createStack } from '../../../src/app/stacks/stacks';
import { viewStack } from '../../../src/app/stacks/view-stack';
import { openTestProject } from '../../support/project';
import { promptOf, task } from '../../support/script';

/** A task reads "Add NAME …", and the model answers it with the file src/NAME.js. */
const nameIn = (request) => /Add (\w+)/.exec(promptOf(request))[1];
const fileIn = (request) => `src/${nameIn(request)}.js`;

export const ADDING = {
  plan: (request) => ({
    summary: `Create the ${nameIn(request)} module.`,
    tasks: [task(`Add ${nameIn(request)}`, { [fileIn(request)]: 'create' })],
  }),
  code: (request) =>
    `${fileIn(request)}\n\`\`\`js\nexport function ${nameIn(request)}() {\n  return 1;\n}\n\`\`\`\n`,
};

/** Runs a stack's jobs one after another until it waits. */
export async function settleStack(project, id: string) {
  for (;;) {
    await advanceStack(project, id);
    const view = await viewStack(project, id);
    const working = view.entries.find(({ state }) => state === 'working');
    if (!working || view.problem) return view;
    await project.engine.run(working.job.id);
  }
}

export async function openTestStack(tasks: string[], { answers = {}, ...options } = {}) {
  const opened = await openTestProject({ answers: { ...ADDING, ...answers }, ...options });
  const { project } = opened;
  const { id, entries } = createStack(project, [
    { type: 'configure', name: 'Charge customer', approvesPlans: true },
    {
      type: 'import',
      text: tasks
        .map((text) => text.replace(/^Add \w+$/, '$&\n\nBeside `cartTotal` in src/cart.js.'))
        .join('\n---\n'),
    },
  ]);
  /** `position` counts from 1, as the branches do. */
  async function act(type, position = 0) {
    await actOnStack(project, id, { type, entryId: entries[position - 1]?.id });
    return settleStack(project, id);
  }
  return { ...opened, id, entries, act, view: () => viewStack(project, id) };
}

export const statesOf = (view) => view.entries.map(({ state }) => state);
