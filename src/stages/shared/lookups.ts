import type { Profile } from '../../domain/model';
import { cleanPath } from '../../domain/paths';
import { redact } from '../../domain/redact';
import type { Place } from '../../domain/place';
import type { MemoryTool } from '../../memory/tools';
import { cutMiddle } from '../../models/budget';
import type { Reply } from '../../models/chat';
import type { StageContext } from '../stage';
import type { AskOptions, Conversation, Speaker } from './conversation';
import { codePart } from './excerpts';
import { runTextTool, textMemoryTools } from './memory';
import type { Sources } from './sources';

const LOOKUP = /^[ \t]*<lookup>(.+)<\/lookup>[ \t]*$/gm;
const MOST_MATCHES = 40;
const MOST_IN_A_FILE = 8;
const LONGEST_MATCH = 200;
const SEARCHED_LINES = 100;

/** What a prompt says of look-ups, so that the model can spend them well. */
export const lookupValues = ({ lookups }: Profile) => ({
  mayLookUp: lookups > 0,
  mostLookups: String(lookups),
});

/** The searches and reads that a model may ask for, counted against its profile. */
export class Lookups {
  /** What the model has been shown through them. */
  readonly shown: Place[] = [];
  private left: number;

  constructor(
    private readonly context: Pick<StageContext, 'codebase' | 'activity'> & Pick<Speaker, 'model'>,
    private readonly sources: Sources,
    private readonly options: { memoryTools: MemoryTool[]; numbered: boolean },
  ) {
    this.left = context.model.profile.lookups;
  }

  static forStep(context: StageContext, sources: Sources): Lookups {
    return new Lookups(context, sources, { memoryTools: textMemoryTools(context), numbered: false });
  }

  /** Asks, and answers the look-ups of each reply, until a reply is more than look-ups. */
  async askThrough(conversation: Conversation, label: string, options: AskOptions): Promise<Reply> {
    for (;;) {
      const reply = await conversation.ask(label, options);
      // A reply with code in it is the answer, even if that code holds a look-up tag.
      const pieces = reply.text.split(/^(?:```|<{7}|>{7})/m);
      const requests = [...(pieces.at(-1) ?? '').matchAll(LOOKUP)].map((match) => match[1] ?? '');
      if (pieces.length > 1 || requests.length === 0 || !this.allowed) {
        await this.remember(requests);
        return reply;
      }
      conversation.answer(reply.text, await this.answer(requests, conversation.answerTokens));
    }
  }

  get allowed(): boolean {
    return this.left > 0;
  }

  /** Answers `read PATH [START-END]`, `search TEXT`, `list FOLDER` and memory's tools within `tokens`. */
  async answer(requests: string[], tokens: number): Promise<string> {
    const granted = requests.slice(0, this.left);
    this.left -= granted.length;
    const answers: string[] = [];
    for (const request of granted) {
      this.context.activity(`Looking up: ${redact(request).slice(0, 80)}`);
      const room = Math.floor(tokens / granted.length) - 60;
      answers.push(
        `## ${request.slice(0, 120)}\n${cutMiddle(await this.answerOne(request.trim(), room), room)}`,
      );
    }
    return [
      ...answers,
      this.allowed ? `Look-ups left: ${this.left}.` : 'No look-ups are left. Finish now.',
    ].join('\n\n');
  }

  /** Carries out the writes to memory among the requests of a reply that gets no answer. */
  async remember(requests: string[]): Promise<void> {
    for (const request of requests.map((one) => one.trim()))
      if (/^memory_(write|link)\b/.test(request)) await this.answerOne(request, 0);
  }

  private async answerOne(request: string, tokens: number): Promise<string> {
    const [, verb, argument = ''] = /^(\w+)\s+(.+)$/s.exec(request) ?? [];
    const tool = this.options.memoryTools.find(({ name }) => name === verb);
    if (tool) return runTextTool(tool, argument);
    if (verb === 'read') return this.read(argument, tokens);
    if (verb === 'search') return this.search(argument.replace(/^(["'`])(.+)\1$/, '$2'), tokens);
    if (verb === 'list') return this.list(argument);
    return 'Not understood. Use "read PATH START-END", "search TEXT" or "list FOLDER".';
  }

  private async read(argument: string, tokens: number): Promise<string> {
    const range = /[\s:](\d+)-(\d+)$/.exec(argument);
    const path = this.sources.resolve(cleanPath(argument.slice(0, range?.index).trim()) ?? '');
    const file = path === undefined ? undefined : await this.sources.open(path);
    if (!file) return 'No such file can be read.';
    const start = Math.max(1, Number(range?.[1] ?? 1));
    const end = Math.min(file.lines.length, Number(range?.[2] ?? Infinity));
    if (start > end) return `The file has ${file.lines.length} lines.`;
    return this.show([{ path: file.path, start, end }], tokens);
  }

  private async search(text: string, tokens: number): Promise<string> {
    const { commit } = this.sources;
    const paths = await this.sources.holding([text]);
    // Matched against the masked text: one line out of a private key could not be told for a secret.
    const files = await this.sources.openAll(paths.slice(0, MOST_MATCHES + 1));
    const matches = files.flatMap(({ path, lines }) =>
      lines
        .flatMap((line, row) =>
          line.includes(text)
            ? `${path}:${row + 1}: ${line.length > LONGEST_MATCH ? '(a very long line)' : line.trim()}`
            : [],
        )
        .slice(0, MOST_IN_A_FILE),
    );
    if (matches.length > MOST_MATCHES)
      matches.splice(MOST_MATCHES, Infinity, '(more matches; search for something longer)');
    if (matches.length > 0) return matches.join('\n');
    const { context } = await this.context.codebase.search({ text, commit, contextLines: SEARCHED_LINES });
    return `No line holds that exact text. The nearest code:\n\n${await this.show(context, tokens - 20)}`;
  }

  private list(argument: string): string {
    const folder = cleanPath(argument.replace(/\/+$/, ''));
    const prefix = folder ? `${folder}/` : '';
    const inside = [...this.sources.paths].filter((path) => path.startsWith(prefix));
    return (
      [...new Set(inside.map((path) => path.slice(prefix.length).replace(/\/.*/, '/')))].join('\n') ||
      'No such folder.'
    );
  }

  private async show(needed: Place[], tokens: number): Promise<string> {
    const files = await this.sources.openAll(needed.map(({ path }) => path));
    const lines = this.context.model.profile.contextLines;
    const { numbered } = this.options;
    const part = codePart({ files, needed, optional: [], lines, about: '', numbered }, 1);
    const { text } = part.fit(tokens);
    this.shown.push(...part.shown);
    return text;
  }
}
