import type { AskOptions } from '../app/chat/turn';
import { ProblemError } from '../domain/problem';
import { describeCitation } from '../domain/research';
import type { Answering, ChatTurn } from '../domain/stack/chat';
import { EXIT, type Result } from './result';
import { lines, progress } from './terminal';

/** Waits for the answer to a question. Ctrl+C stops it, and prints what had arrived. */
export async function answerInTerminal(ask: (options: AskOptions) => Promise<ChatTurn>): Promise<Result> {
  const stop = new AbortController();
  process.once('SIGINT', () => stop.abort());
  const onProgress = ({ label }: Answering) => process.stderr.isTTY && progress(label);
  const turn = await ask({ signal: stop.signal, onProgress });
  if (turn.problem) throw new ProblemError(turn.problem);
  const { reply: answer, pieces, documents, proposals, notices, usage } = turn;
  const citations = pieces.flatMap((piece) => (piece.kind === 'citation' ? piece.place : []));
  const unverified = pieces.flatMap(({ kind, text }) =>
    kind === 'unfounded' ? `Not in the repository: ${text}` : [],
  );
  return {
    json: { answer, citations, documents, proposals, usage },
    text: lines([answer, ...unverified, ...documents.map(describeCitation), ...notices]),
    exitCode: turn.ending === 'answered' ? EXIT.done : EXIT.failed,
  };
}
