import { isDeepStrictEqual } from 'node:util';
import type { ReceivedReply } from './attempt';
import type { ChatRequest } from './chat';
import { readHarmony } from './harmony';
import { argumentsOf } from './history';
import type { ReplyEnd, WrittenCall } from './provider';
import { withoutReasoning } from './reasoning';
import { takeCalls, type Answer } from './tools/markup';

const isSame = (one: WrittenCall, other: WrittenCall) =>
  one.name === other.name && isDeepStrictEqual(argumentsOf(one.input), argumentsOf(other.input));

/** What a reply says and calls, without its reasoning or markup. */
export function answerOf(
  { text: raw, ending }: ReceivedReply,
  request: ChatRequest,
): Answer & Pick<ReplyEnd, 'finish'> {
  const { tools = [] } = request;
  const { text: whole, calls: addressed } = readHarmony(raw) ?? { text: withoutReasoning(raw), calls: [] };
  const stopAt = firstStop(whole, request);
  const said = whole.slice(0, stopAt);
  const finish = stopAt === undefined ? ending.finish : 'stop';
  if (tools.length === 0) return { text: said, calls: [], finish };

  const { text, calls: written } = takeCalls(said, tools);
  const { calls: native = [] } = ending;
  // A server may read a call and leave it in the text as well.
  const leaked = [...addressed, ...written].filter((call) => !native.some((own) => isSame(own, call)));
  return { text, calls: [...native, ...leaked], finish };
}

/** Not every provider takes stop strings, so they are applied here as well. */
function firstStop(answer: string, { stop = [], prefill = '' }: ChatRequest): number | undefined {
  // Where a prefill was ignored the model writes the same opening itself, and that must not end the reply.
  const opening = answer.indexOf(prefill);
  const from = opening < 0 ? answer.length : opening + prefill.length;
  const places = stop.map((text) => answer.indexOf(text, from)).filter((place) => place >= 0);
  return places.length > 0 ? Math.min(...places) : undefined;
}
