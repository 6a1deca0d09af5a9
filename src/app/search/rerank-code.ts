import { directModel } from '../../agent/direct-model';
import type { Codebase } from '../../codebase/codebase';
import type { SearchResult } from '../../domain/codebase';
import { snapshotCheckout } from '../../git/snapshot';
import type { ChatModel } from '../../models/chat';
import { cleanReport } from '../../stages/intake/clean';
import { summarise } from '../../stages/intake/intake';
import { rerank } from '../../stages/locate/rerank';
import { codePart, surroundings } from '../../stages/prompts/excerpts';
import { Sources } from '../../stages/prompts/sources';
import { findCode } from './find-code';

const CONTEXT_LINES = 400;
const FILES_TO_JUDGE = 10;

/** Locates with the model's rewriting and its choice among outlines. It stores nothing. */
export async function rerankCode(
  { codebase, root }: { codebase: Codebase; root: string },
  chat: ChatModel,
  { text, top, dropped }: { text: string; top: number; dropped: string[] },
  report: (message: string) => void,
): Promise<SearchResult> {
  const { profile } = chat;
  if (profile.small) {
    report(`${chat.name} is too small to judge files, so the order is the search’s own.`);
    return findCode({ codebase }, { text, top, dropped });
  }
  const { signal } = new AbortController();
  const model = directModel(chat, { signal, onAsk: (label) => report(`${label}…`) });
  const context = { model, signal, activity: () => undefined, notice: () => undefined };
  const issue = cleanReport(text).text;

  const { summary, keywords } = await summarise(context, issue);
  const found = await findCode(
    { codebase },
    { text, dropped, extra: [summary, keywords.join(' ')], top: Math.max(top, FILES_TO_JUDGE) },
  );
  if (found.files.length === 0) return found;
  const sources = await Sources.at({ root, codebase }, (await snapshotCheckout(root)).tree);
  const chosen = await rerank(context, sources, issue, found);

  const picked = chosen.paths.flatMap((path) => found.files.filter((file) => file.path === path));
  const scores = found.files.map(({ score }) => score);
  const files = [
    ...picked.map((file) => ({ ...file, reasons: ['chosen by the model', ...file.reasons] })),
    ...found.files.filter((file) => !picked.includes(file)),
  ].map((file, rank) => ({ ...file, score: scores[rank] ?? 0 }));

  const optional = [
    ...chosen.functions,
    ...found.context,
    ...chosen.functions.map((place) => surroundings(place)),
  ];
  const opened = await sources.openAll(optional.map(({ path }) => path));
  const code = codePart(
    { files: opened, needed: [], optional, lines: CONTEXT_LINES, about: issue, numbered: false },
    1,
  );
  code.fit(Infinity);
  return { ...found, files: files.slice(0, top), context: code.shown };
}
