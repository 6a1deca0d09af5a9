import { z } from 'zod';
import type { SearchResult } from '../../domain/codebase';
import type { Place } from '../../domain/place';
import type { Finding } from '../../domain/research';
import type { Question } from '../../domain/understanding';
import { Conversation } from '../shared/conversation';
import { codePart, surroundings } from '../shared/excerpts';
import { issuePart } from '../shared/issue';
import { likeliestFunction } from '../shared/relevance';
import { researchPart } from '../shared/research';
import type { Sources } from '../shared/sources';
import { settled, type StageContext } from '../stage';
import template from './diagnose.md';
import { rerank } from './rerank';

export interface Diagnosis {
  problem: string;
  files: string[];
  context: Place[];
  question: Question;
  /** The model's own confidence, if a model was asked. */
  opinion?: number;
}

const Reply = z.object({
  problem: z.string().min(1),
  files: z.array(z.string()),
  confidence: z.number(),
  question: z.string(),
  suggestions: z.array(z.string()),
});

const MOST_SUGGESTIONS = 4;
/** The search's best are shown even if the model passed them over; the rest would be padding. */
const PLACES_OF_THE_SEARCH = 3;

/** Offers the best function of each of the first files. */
async function whichCode(sources: Sources, found: SearchResult, issue: string): Promise<Question> {
  const files = await sources.openAll(found.files.slice(0, MOST_SUGGESTIONS).map(({ path }) => path));
  const suggestions = files.map((file) => {
    const best = likeliestFunction(file, found.context, issue);
    return best ? `${best.qualifiedName} in ${file.path}` : file.path;
  });
  return { text: 'Which part of the code is this about?', suggestions };
}

/** For a model too small to judge code, and for a search that found nothing to judge. */
export async function diagnoseBySearch(
  { job }: StageContext,
  sources: Sources,
  found: SearchResult,
): Promise<Diagnosis> {
  return {
    problem: settled(job.work, 'intake').summary,
    files: job.work.pinned.length > 0 ? job.work.pinned : found.files.slice(0, 1).map(({ path }) => path),
    context: found.context,
    question: await whichCode(sources, found, settled(job.work, 'intake').text),
  };
}

/** Outlines first, then the functions that the model chose from them. */
export async function diagnoseByModel(
  context: StageContext,
  sources: Sources,
  found: SearchResult,
  findings: Finding[],
): Promise<Diagnosis> {
  const { work } = context.job;
  const about = `${settled(work, 'intake').text}\n\n${work.answer?.text ?? ''}`.trim();
  const chosen = await rerank(context, sources, about, found);
  const favoured = [...work.pinned, ...chosen.paths];
  const inFavoured = found.context.filter(({ path }) => favoured.includes(path));
  const needed = [
    ...found.context.filter(({ path }) => work.pinned.includes(path)),
    ...chosen.functions.slice(0, 2),
  ];
  const optional = [
    ...chosen.functions,
    ...inFavoured,
    ...chosen.functions.map((place) => surroundings(place)),
    ...found.context.slice(0, PLACES_OF_THE_SEARCH),
  ];
  const files = await sources.openAll(optional.map(({ path }) => path));
  const code = codePart(
    { files, needed, optional, lines: context.model.profile.contextLines, about, numbered: false },
    0.7,
  );
  const conversation = new Conversation(context, template, {
    issue: issuePart(context.job),
    code,
    research: researchPart(findings, 0.12),
  });
  const reply = await conversation.askFor('Reading the code', Reply);

  const named = reply.files
    .flatMap((path) => sources.resolve(path) ?? [])
    .filter((path) => !work.dropped.includes(path));
  const guess = [...favoured, ...found.files.map(({ path }) => path)].slice(0, 1);
  const suggestions = reply.suggestions.slice(0, MOST_SUGGESTIONS);
  return {
    problem: reply.problem,
    files: [...new Set([...work.pinned, ...(named.length > 0 ? named : guess)])],
    context: code.shown,
    question: reply.question.trim()
      ? { text: reply.question, suggestions }
      : await whichCode(sources, found, about),
    opinion: named.length > 0 ? Math.round(Math.min(100, Math.max(0, reply.confidence))) : 0,
  };
}
