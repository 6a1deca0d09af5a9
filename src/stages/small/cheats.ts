import { findExamples } from './example/find';

const COMPARED = /==(?!=)(.+?)(?:\)?[:{]|\)return|\)$|$)/;

/** Lines of code without their spaces, and without the lines that contain only a comment. */
const bare = (lines: string[]) =>
  lines
    .map((line) => line.replace(/\s+/g, '').replaceAll('"', "'"))
    .filter((line) => !/^(#|\/\/|```|$)/.test(line));

/** Whether a rewrite of the function `name` gains a branch that hard-codes the issue's example. */
export function hardCodesExample(
  issue: string,
  name: string,
  language: string | undefined,
  before: string[],
  reply: string,
) {
  const old = new Set(bare(before));
  const lines = bare(reply.split('\n'));
  return findExamples(issue, name, language === 'python' ? 'python' : 'javascript').some((example) => {
    const [call = '', answer] = bare([example.call, `return${example.expected}`]);
    const given = call.slice(call.indexOf(`${name}(`) + name.length).replace(/[()]/g, ',');
    return lines.some((line, index) => {
      const value = old.has(line) ? undefined : COMPARED.exec(line)?.[1];
      if (value === undefined || !given.includes(`,${value.replace(/[()]/g, ',')},`)) return false;
      return [line, lines[index + 1] ?? ''].some((one) => one.replace(/[;}]+$/, '').endsWith(answer ?? ''));
    });
  });
}
