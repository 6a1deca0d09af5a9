import { runLoop } from '../../agent/loop';
import { estimateTokens, textPart } from '../../models/budget';
import { promptFrom } from '../prompts/prompt';
import type { StageContext } from '../stage';
import { mask, maskCode, unmask } from './clean';
import template from './translate.md';

const MAX_PASSAGES = 3;

/** Error lines, stack frames, addresses and quoted messages: the search must find them as they were written. */
const VERBATIM =
  /\b[A-Z]\w{0,60}(?:Error|Exception|Warning): [^\n⟦]*|^[ \t]*(?:at [^\n⟦]+:\d+[^\n⟦]*|File "[^\n⟦]*|Traceback [^\n⟦]*|(?:error|fatal|panic)(?:\[\w+\])?: [^\n⟦]*)|https?:\/\/[!-~]+|"[^"\n⟦]{1,200}"|“[^”\n⟦]{1,200}”|「[^」\n⟦]{1,200}」/gm;

/** Whole lines, in passages of about `tokens`. */
function passagesOf(text: string, tokens: number): string[] {
  const passages: string[][] = [];
  let used = Infinity;
  for (const piece of text.split(/(?<=[\n。])/)) {
    const cost = estimateTokens(piece);
    if (used + cost > tokens) {
      passages.push([]);
      used = 0;
    }
    passages.at(-1)?.push(piece);
    used += cost;
  }
  return passages.map((pieces) => pieces.join(''));
}

/** A refusal or a stray answer is much shorter than the passage, or has none of its code. */
const mayTranslate = (reply: string, passage: string, marks: string[]) =>
  reply.length > passage.length / 3 && (marks.length < 2 || marks.some((one) => reply.includes(one)));

/** The report in English. Code and error text never pass through the model, so they cannot change. */
export async function translate(context: StageContext, report: string, language: string): Promise<string> {
  const masked = maskCode(report);
  const prose = masked.text.replace(VERBATIM, (span) => mask(masked, span));
  const passages = passagesOf(prose, context.model.profile.replyTokens * 0.8);
  const result: string[] = [];
  for (const passage of passages.slice(0, MAX_PASSAGES)) {
    const marks = passage.match(/⟦\d+⟧/g) ?? [];
    const translated = await runLoop(context, {
      label: 'Translating',
      prompt: promptFrom({}, template, { language, report: textPart('the issue', passage, 1) }),
      tools: [],
      effort: 'none',
      judge: ({ reply, finish }) => ({
        value: finish === 'stop' && mayTranslate(reply, passage, marks) ? reply.trim() : '',
      }),
    });
    const english = 'value' in translated ? translated.value : '';
    if (!english) context.notice('Part of the report could not be translated and was kept as it is.');
    const lostMarks = english ? marks.filter((mark) => !english.includes(mark)) : [];
    result.push(english || passage, ...lostMarks);
  }
  if (passages.length > MAX_PASSAGES) {
    context.notice('Only the start of this long report was translated.');
    result.push(passages.slice(MAX_PASSAGES).join(''));
  }
  return unmask(result.join('\n'), masked.spans);
}
