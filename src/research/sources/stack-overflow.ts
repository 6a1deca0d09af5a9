import { parse } from 'jsonc-parser';
import { z } from 'zod';
import { failure } from '../../domain/problem';
import type { SourcePage } from '../summary';
import { textOfHtml } from '../web/html';
import { addressOf, askService } from '../web/web';

const MAX_QUESTIONS = 2;

/** Every error comes with status 400, a spent daily quota too; only the body says which it is. */
const ErrorJson = z
  .object({ error_message: z.string() })
  .transform((error) => `It refused: ${error.error_message}`);

const wrapper = <Item extends z.ZodType>(item: Item) =>
  z.object({ items: z.array(item), backoff: z.number().optional() });
const Questions = wrapper(z.object({ question_id: z.int(), title: z.string(), link: z.string() }));
const Answers = wrapper(z.object({ question_id: z.int(), body: z.string(), is_accepted: z.boolean() }));

/** By the service's address. Its limits count for the whole machine, whichever job asks. */
const quietUntil = new Map<string, number>();

async function ask<Reply extends { backoff?: number }>(
  route: string,
  parameters: Record<string, string>,
  schema: z.ZodType<Reply>,
  signal: AbortSignal,
): Promise<Reply> {
  const base = process.env.FIXWRIGHT_STACKEXCHANGE_URL ?? 'https://api.stackexchange.com';
  const key = `${base} ${route.split('/', 1)[0] ?? ''}`;
  if (Date.now() < (quietUntil.get(key) ?? 0)) throw failure('It is rate-limiting requests');
  const url = addressOf(base, `2.3/${route}`, { site: 'stackoverflow', order: 'desc', ...parameters });
  const reply = await askService(
    url,
    schema,
    signal,
    (_status, body) => ErrorJson.safeParse(parse(body)).data,
  );
  if (reply.backoff) quietUntil.set(key, Date.now() + reply.backoff * 1000);
  return reply;
}

/** The best answer to each of the nearest questions. */
export async function searchStackOverflow(query: string, signal: AbortSignal): Promise<SourcePage[]> {
  const search = { q: query, sort: 'relevance', answers: '1', pagesize: String(MAX_QUESTIONS) };
  const questions = (await ask('search/advanced', search, Questions, signal)).items.slice(0, MAX_QUESTIONS);
  if (questions.length === 0) return [];
  const ids = questions.map((question) => question.question_id).join(';');
  const { items } = await ask(
    `questions/${ids}/answers`,
    { filter: 'withbody', sort: 'votes' },
    Answers,
    signal,
  );
  return questions.flatMap(({ question_id: id, title, link }) => {
    const answers = items.filter((answer) => answer.question_id === id);
    const best = answers.find((answer) => answer.is_accepted) ?? answers[0];
    return best ? { title: textOfHtml(title), url: link, text: textOfHtml(best.body), chosen: true } : [];
  });
}
