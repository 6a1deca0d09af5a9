import { z } from 'zod';
import { askForJson } from '../../agent/json-answer';
import { hasTools } from '../../domain/model';
import { MAX_TASKS, Plan, PlannedFile, Risk } from '../../domain/job/plan';
import { listed } from '../../domain/text';
import { altersBehaviour } from '../../domain/job/understanding';
import { memoryTools } from '../../memory/tools';
import { listPart, textPart } from '../../models/budget';
import { conventionsPart } from '../prompts/conventions';
import { codePart, surroundings, wholeFile } from '../prompts/excerpts';
import { issuePart } from '../prompts/issue';
import { memoryPart } from '../prompts/memory';
import { promptFrom } from '../prompts/prompt';
import { readingTools } from '../tools/reading-tools';
import { relatedTests } from '../testing/related-tests';
import { citationsOf, researchPart } from '../prompts/research';
import type { Sources } from '../prompts/sources';
import { describeTasks } from '../prompts/tasks';
import { required, type StageContext } from '../stage';
import { inDependencyOrder, problemsWithTasks } from './ground';
import template from './plan.md';

const Reply = z.object({
  summary: z.string(),
  tasks: z
    .array(
      z.object({
        title: z.string().min(1),
        detail: z.string(),
        files: z.array(PlannedFile.extend({ functions: z.array(z.string()) })).min(1),
        after: z.array(z.int()).default([]),
        doneWhen: z.string(),
      }),
    )
    .min(1, 'The plan needs at least one task.')
    .max(MAX_TASKS),
  risks: z.array(Risk.pick({ level: true, text: true })).default([]),
  tests: z.array(z.string()).default([]),
  commands: Plan.shape.commands,
  sources: z.array(z.int()).default([]),
});

const MAX_IMPORTERS = 8;

async function neighboursOf({ codebase, job }: StageContext, sources: Sources): Promise<string[]> {
  const { files, candidates } = required(job.work, 'understanding');
  const rows = await Promise.all(
    files.map(async (path) => {
      const { importers } = await codebase.dependents(path);
      return importers.length > 0 ? `${path} is imported by ${listed(importers, MAX_IMPORTERS)}` : '';
    }),
  );
  const others = candidates.map(({ path }) => path).filter((path) => !files.includes(path));
  const changed = files.map((path) => ({ path, action: 'change' as const, functions: [] }));
  const tests = await relatedTests(codebase, sources.paths, changed);
  return [
    ...rows,
    tests.length > 0 ? `Their tests are in ${listed(tests)}` : '',
    others.length > 0 ? `The search also found ${others.join(', ')}` : '',
  ].filter(Boolean);
}

async function promptFor(context: StageContext, sources: Sources) {
  const { job, model } = context;
  const { problem, files: affected, context: located } = required(job.work, 'understanding');
  const files = await sources.openAll([...affected, ...located.map(({ path }) => path)]);
  const needed = located.filter(({ path }) => affected.includes(path));
  const whole = files.filter(({ path }) => affected.includes(path)).map(wholeFile);
  const optional = [...needed.map((place) => surroundings(place)), ...located, ...whole];
  const { plan, planInstructions } = job.work;
  return promptFrom(context, template, {
    instructions: listPart(
      'your instructions',
      planInstructions.map((text) => `- ${text}`),
      0.1,
    ),
    problem: textPart('the problem statement', `${problem}\nFiles: ${affected.join(', ')}`, 0.06),
    issue: issuePart(context, 0.2),
    code: codePart(
      {
        files,
        needed,
        optional,
        lines: model.profile.contextLines,
        about: problem,
        numbered: false,
        canBeRead: hasTools(model.profile),
      },
      0.4,
    ),
    earlierPlan: listPart('the earlier plan', describeTasks(plan?.tasks ?? []), 0.1),
    conventions: await conventionsPart(sources, affected),
    research: researchPart(job.work.research?.findings ?? [], 0.12),
    memory: await memoryPart(context),
    neighbours: listPart('the list of related files', await neighboursOf(context, sources), 0.04),
    hasTester:
      job.chain.steps.some(({ role }) => role === 'tester') && altersBehaviour(required(job.work, 'intake')),
    hasTools: hasTools(model.profile),
  });
}

export async function planByModel(context: StageContext, sources: Sources): Promise<Plan> {
  const { job, knowledge, notice, images } = context;
  const { checks, research } = job.work;
  const tools = [
    ...readingTools(context, {
      commit: sources.commit,
      checks,
      paths: required(job.work, 'understanding').files,
    }),
    ...memoryTools(knowledge.memory, notice),
  ];
  const reply = await askForJson(
    context,
    { label: 'Planning', prompt: await promptFor(context, sources), tools, images },
    Reply,
    ({ tasks }) => problemsWithTasks(sources, inDependencyOrder(tasks)).join('\n') || undefined,
  );
  return {
    summary: reply.summary,
    tasks: inDependencyOrder(reply.tasks).map(({ title, detail, files, doneWhen }) => ({
      title,
      detail,
      files: files.map((file) => ({ ...file, functions: file.functions.map((name) => ({ name })) })),
      doneWhen,
    })),
    risks: reply.risks.map((risk) => ({ ...risk, source: 'model', places: [] })),
    tests: reply.tests,
    commands: reply.commands,
    citations: citationsOf(research?.findings ?? [], reply.sources),
  };
}
