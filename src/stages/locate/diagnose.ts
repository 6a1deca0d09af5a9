import { z } from 'zod';
import { askForJson } from '../../agent/json-answer';
import type { SearchResult } from '../../domain/codebase';
import { hasTools } from '../../domain/model';
import type { Place } from '../../domain/place';
import type { ResearchFinding } from '../../domain/research';
import type { Question } from '../../domain/job/understanding';
import { codePart } from '../prompts/excerpts';
import { issuePart } from '../prompts/issue';
import { promptFrom } from '../prompts/prompt';
import { readingTools } from '../tools/reading-tools';
import { likeliestFunction } from '../prompts/relevance';
import { researchPart } from '../prompts/research';
import { definitionsNamed, type Sources } from '../prompts/sources';
import { required, type StageContext } from '../stage';
import template from './diagnose.md';
import { outlinesPart } from './outlines';

export interface Diagnosis {
  problem: string;
  files: string[];
  context: Place[];
  question: Question;
  /** The model's own confidence, if a model was asked. */
  modelConfidence?: number;
  /** It has read the first of `files` with a tool, so its choice does not rest on the search alone. */
  hasRead?: boolean;
}

const Reply = z.object({
  problem: z.string().min(1),
  files: z.array(z.string()),
  functions: z.array(z.string()).default([]),
  confidence: z.number(),
  question: z.string(),
  suggestions: z.array(z.string()),
});

const MAX_SUGGESTIONS = 4;
const TOKENS_OF_AN_OUTLINE = 120;

/** Offers the best function of each of the first files. */
async function whichCode(sources: Sources, found: SearchResult, issue: string): Promise<Question> {
  const files = await sources.openAll(found.files.slice(0, MAX_SUGGESTIONS).map(({ path }) => path));
  const suggestions = files.map((file) => {
    const best = likeliestFunction(file, found.context, issue);
    return best ? `${best.qualifiedName} in ${file.path}` : file.path;
  });
  return { text: 'Which part of the code is this about?', suggestions };
}

/** Without asking a model. */
export async function diagnoseBySearch(
  { job }: StageContext,
  sources: Sources,
  found: SearchResult,
): Promise<Diagnosis> {
  return {
    problem: required(job.work, 'intake').summary,
    files: job.work.pinned.length > 0 ? job.work.pinned : found.files.slice(0, 1).map(({ path }) => path),
    context: found.context,
    question: await whichCode(sources, found, required(job.work, 'intake').text),
  };
}

/** The model starts from the search's ranking, and may look anywhere. */
export async function diagnoseByModel(
  context: StageContext,
  sources: Sources,
  found: SearchResult,
  findings: ResearchFinding[],
): Promise<Diagnosis> {
  const { job, model, images } = context;
  const { work } = job;
  const about = `${required(work, 'intake').text}\n\n${work.answer?.text ?? ''}`.trim();
  const ranked = found.files.map(({ path }) => path);
  const files = await sources.openAll(ranked);
  const needed = found.context.filter(({ path }) => work.pinned.includes(path));
  const lines = model.profile.contextLines;
  const code = codePart(
    {
      files,
      needed,
      optional: found.context,
      lines,
      about,
      numbered: false,
      canBeRead: hasTools(model.profile),
    },
    0.45,
  );
  const read: Place[] = [];
  const tools = readingTools(context, {
    commit: sources.commit,
    checks: work.checks,
    paths: ranked.slice(0, 1),
    onShown: (place) => read.push(place),
  });
  const prompt = promptFrom(context, template, {
    issue: issuePart(context),
    outlines: outlinesPart(files, {
      found: found.context,
      issue: about,
      tokensEach: TOKENS_OF_AN_OUTLINE,
      share: 0.2,
    }),
    code,
    research: researchPart(findings, 0.1),
    hasTools: hasTools(model.profile),
  });
  const reply = await askForJson(context, { label: 'Reading the code', prompt, tools, images }, Reply);

  const named = reply.files
    .flatMap((path) => sources.resolve(path) ?? [])
    .filter((path) => !work.dropped.includes(path));
  const affected = [
    ...new Set([...work.pinned, ...(named.length > 0 ? named : [...work.pinned, ...ranked].slice(0, 1))]),
  ];
  const functions = (await sources.openAll(affected)).flatMap((file) =>
    reply.functions
      .flatMap((name) => definitionsNamed(file, name).slice(0, 2))
      .map(({ start, end }) => ({ path: file.path, start, end })),
  );
  // Later steps are shown these, so a file whose functions are named needs nothing else.
  const isWanted = ({ path }: Place) =>
    affected.includes(path) && !functions.some((one) => one.path === path);
  return {
    problem: reply.problem,
    files: affected,
    context: [...functions, ...[...read.toReversed(), ...found.context].filter(isWanted)],
    question: reply.question.trim()
      ? { text: reply.question, suggestions: reply.suggestions.slice(0, MAX_SUGGESTIONS) }
      : await whichCode(sources, found, about),
    modelConfidence: named.length > 0 ? Math.round(Math.min(100, Math.max(0, reply.confidence))) : 0,
    hasRead: read.some(({ path }) => path === affected[0]),
  };
}
