import { ProblemError, problemOf } from '../domain/problem';
import { redact } from '../domain/redact';
import type { ResearchFinding, Research, ResearchSettings, Search } from '../domain/research';
import { connectionFailure } from '../models/http';
import { cached } from './cache';
import { webAddress } from './libraries/library';
import { installed } from './sources/installed';
import type { Services } from './sources/online';
import { summarise } from './summary';
import { topicOf, type SourceQuery, type ResearchQuestion, type Topic } from './topic';

export interface ResearcherOptions extends Omit<Services, 'searxng'> {
  /** The user's checkout, where the dependencies are installed. */
  root: string;
  cacheFolder: string;
  settings(): ResearchSettings;
  log(line: string): void;
  sourceMilliseconds?: number;
}

const SOURCE_MILLISECONDS = 12_000;
const MAX_FINDINGS = 16;

function whyItFailed(error: unknown): string {
  // The guard's refusal reaches here as the cause of a failed fetch.
  const problem = [error, error instanceof Error && error.cause].find((one) => one instanceof ProblemError);
  const reason = connectionFailure(error);
  return problem?.message ?? (reason ? `Unreachable: ${reason}` : problemOf(error).message);
}

const isSame = (a: SourceQuery | Search, b: SourceQuery | Search) =>
  a.source === b.source && a.query === b.query;

/** Looks beyond the repository, with no model: in its installed dependencies and, if the user allows, on the web. */
export class Researcher {
  constructor(private readonly options: ResearcherOptions) {}

  /**
   * Adds to the `earlier` research what the question calls for. Nothing is asked twice, a failed search included, so
   * being offline costs one wait. It rejects only when `signal` aborts.
   */
  async consult(
    question: ResearchQuestion,
    signal: AbortSignal,
    { earlier, onSearch }: { earlier?: Research; onSearch?: (sourceQuery: SourceQuery) => void } = {},
  ): Promise<Research> {
    const { web } = this.options.settings();
    const known: Research = earlier ?? { reasons: [], web, searches: [], findings: [] };
    try {
      const topic = await topicOf(this.options.root, question, web);
      if (topic.reasons.length === 0) return known;
      const queries = (await this.queriesFor(topic, web)).filter(
        (sourceQuery, index, all) =>
          ![...known.searches, ...all.slice(0, index)].some((other) => isSame(sourceQuery, other)),
      );
      if (onSearch) queries.forEach(onSearch);
      const answers = await Promise.all(queries.map((sourceQuery) => this.ask(sourceQuery, topic, signal)));
      signal.throwIfAborted();
      const findings = [...known.findings, ...answers.flatMap((answer) => answer.findings)].filter(
        ({ title, url }, index, all) =>
          all.findIndex((other) => other.title === title && other.url === url) === index,
      );
      return {
        reasons: [...new Set([...known.reasons, ...topic.reasons])],
        web: web || known.web,
        searches: [...known.searches, ...answers.map(({ search }) => search)],
        findings: findings.slice(0, MAX_FINDINGS),
      };
    } catch (error) {
      signal.throwIfAborted();
      this.options.log(redact(`Research stopped: ${problemOf(error).message}`));
      return known;
    }
  }

  private async queriesFor(topic: Topic, web: boolean): Promise<SourceQuery[]> {
    if (!web) return installed(topic);
    const { online } = await import('./sources/online');
    const { cacheFolder, github, network } = this.options;
    const remote = online(topic, { github, network, searxng: this.options.settings().searxng }).map(
      (sourceQuery): SourceQuery => ({
        ...sourceQuery,
        run: (signal) =>
          cached(cacheFolder, `${sourceQuery.source} ${sourceQuery.query}`, () => sourceQuery.run(signal)),
      }),
    );
    return [...installed(topic), ...remote];
  }

  private async ask(
    sourceQuery: SourceQuery,
    { terms }: Topic,
    signal: AbortSignal,
  ): Promise<{ search: Search; findings: ResearchFinding[] }> {
    const { source, query } = sourceQuery;
    const timeLimit = AbortSignal.timeout(this.options.sourceMilliseconds ?? SOURCE_MILLISECONDS);
    try {
      const findings = (await sourceQuery.run(AbortSignal.any([signal, timeLimit])))
        .map((page) => ({
          source,
          title: redact(page.title)
            .replace(/[\s\p{C}]+/gu, ' ')
            .slice(0, 160),
          url: page.url && redact(page.url) === page.url ? webAddress(page.url) : undefined,
          text: summarise(page, terms),
        }))
        .filter(({ text }) => text);
      return { search: { source, query, found: findings.length }, findings };
    } catch (error) {
      const problem = timeLimit.aborted ? 'No answer in time' : redact(whyItFailed(error)).slice(0, 200);
      return { search: { source, query, found: 0, problem }, findings: [] };
    }
  }
}
