import { runLoop } from '../../src/agent/loop';
import { profileOf } from '../../src/models/profile';

export const PROFILE = { ...profileOf({ hosted: false }), window: 8192, replyTokens: 2048, tools: 'native' };

/** Runs the loop against `replies`: each is final text, a list of calls, a whole turn, or a function of the request. */
export async function loopWith(replies, { profile = {}, earlier = [], instructions = [], ...task } = {}) {
  const [requests, stored, notices] = [[], [], []];
  const conversation = {
    earlier,
    instructions: () => [...instructions],
    save: (uses, state) => Object.assign(stored.at(-1) ?? {}, structuredClone({ uses, state })),
    async ask(_label, request, { added, titleOf }) {
      instructions.length = 0;
      const source = replies[Math.min(requests.push(structuredClone(request)), replies.length) - 1];
      const given = typeof source === 'function' ? source(request, requests.length) : source;
      const {
        reply = '',
        calls = [],
        finish = 'stop',
      } = typeof given === 'string' ? { reply: given } : Array.isArray(given) ? { calls: given } : given;
      const uses = calls.map(([name, input = {}], index) => {
        const call = {
          id: `${requests.length}-${index}`,
          name,
          input: typeof input === 'string' ? input : JSON.stringify(input),
        };
        return { ...call, title: titleOf(call) };
      });
      stored.push(structuredClone({ messages: added, reply, finish, uses }));
      return { reply, finish, uses };
    },
  };
  const result = await runLoop(
    {
      model: { profile: { ...PROFILE, ...profile }, converse: () => conversation },
      signal: new AbortController().signal,
      activity() {},
      notice: (text) => notices.push(text),
    },
    {
      label: '',
      prompt: () => ({ text: 'The task.', leftOut: [] }),
      tools: [],
      judge: ({ reply }) => ({ value: reply }),
      ...task,
    },
  ).catch((error) => ({ error }));
  return { result, requests, stored, notices };
}
