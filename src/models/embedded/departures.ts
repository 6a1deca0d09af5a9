import type { LlamaContextSequence, Token } from 'node-llama-cpp';

const CHOICES_AT_A_PLACE = 5;
/** Each try on a line makes the next one there this much less promising, so that other lines get their turn. */
const DOUBT_AFTER_A_TRY = 0.2;
const COMMENT = /^\s*(#|\/\/|\/\*|"""|''')/;
/** A changed line may be followed by the draft's same line, its next, or one after lines that were dropped. */
const LINES_TO_REJOIN = 4;
/** A shorter line, such as a closing brace, could be new code's own. */
const SHORTEST_LANDMARK = 5;
const TELLING_CHARACTERS = 8;

export interface Departure {
  /** The draft up to some place, and the token that leaves it there. */
  text: string;
  line: number;
  chance: number;
}

const isSpace = (text: string) => text.trim() === '';
const indentAfter = (space: string) => /\n([ \t]*)$/.exec(space)?.[1];

/** Whether writing `other` in place of `drafted` can change what code does. */
export function matters(drafted: string, other: string): boolean {
  if (other === '' || other.includes('\ufffd') || COMMENT.test(other)) return false;
  if (!isSpace(other)) return other.trim() !== drafted.trim();
  const indent = indentAfter(other);
  if (indent === undefined) return !isSpace(drafted);
  return indent !== '' && indent !== indentAfter(drafted);
}

export function inOrderOfPromise(departures: Departure[]): string[] {
  const tries = new Map<number, number>();
  return departures
    .toSorted((a, b) => b.chance - a.chance)
    .map(({ text, line, chance }) => {
      const earlier = tries.get(line) ?? 0;
      tries.set(line, earlier + 1);
      return { text, promise: chance * DOUBT_AFTER_A_TRY ** earlier };
    })
    .sort((a, b) => b.promise - a.promise)
    .map(({ text }) => text);
}

/**
 * The ways in which the model would soonest leave a draft. One reading finds them all, where sampling would write
 * the draft out again and again. `tokens` are the prompt's and the draft's; the first `fixed` are not in question.
 */
export async function departuresFrom(
  sequence: LlamaContextSequence,
  draft: string,
  tokens: Token[],
  fixed: number,
): Promise<Departure[]> {
  await sequence.adaptStateToTokens(tokens.slice(0, fixed - 1), false);
  const known = sequence.nextTokenIndex;
  const options = { temperature: 1, topK: CHOICES_AT_A_PLACE, topP: 1 };
  const results = await sequence.controlledEvaluate(
    tokens
      .slice(known, -1)
      .map((token, index) =>
        known + index + 1 < fixed ? token : [token, { generateNext: { probabilities: true, options } }],
      ),
  );

  return results.flatMap((result, index) => {
    const at = known + index + 1;
    const textOf = (some: Token[]) => sequence.model.detokenize(some, false, tokens.slice(at - 3, at));
    const rest = textOf(tokens.slice(at));
    // A character may be split over several tokens.
    if (!draft.endsWith(rest)) return [];
    const [kept, drafted] = [draft.slice(0, -rest.length), textOf(tokens.slice(at, at + 1))];
    return [...(result?.next.probabilities ?? [])].flatMap(([token, chance]) => {
      const other = textOf([token]);
      const leadsBack = !isSpace(other) && rest.startsWith(other);
      if (leadsBack || !matters(drafted, other)) return [];
      return { text: kept + other, line: kept.split('\n').length, chance };
    });
  });
}

/** The texts by which a reply that starts as `departure` is known to be back on the draft, each with the draft from there on. */
export function waysBack(draft: string, departure: string): Map<string, string> {
  const lines = draft.split('\n');
  const ended = departure.split('\n').slice(0, -1);
  const near = [...lines.entries()]
    .slice(ended.filter((line, index) => line === lines[index]).length)
    .filter(([, line]) => !isSpace(line))
    .slice(0, LINES_TO_REJOIN)
    .filter(([, line]) => line.trim().length >= SHORTEST_LANDMARK);
  return new Map(
    near.toReversed().map(([at, line]) => {
      const start = `${line}\n`.slice(0, line.search(/\S/) + TELLING_CHARACTERS);
      const isTelling = near.every(([other, text]) => other === at || !text.startsWith(start));
      return [`\n${isTelling ? start : `${line}\n`}`, `\n${lines.slice(at).join('\n')}`];
    }),
  );
}
