import { proofParagraphs } from '../app/delivery/description';
import { describeVerdict } from '../domain/proof/describe';
import type { Proof } from '../domain/proof/proof';
import { testsNeedingAttention } from '../domain/proof/summary';
import { redact } from '../domain/redact';
import { shorten } from '../domain/text';
import { openTestChanges } from '../domain/proof/verdict';

/** GitHub shows no more for a step, of each level. */
const MAX_ANNOTATIONS = 10;
const LONGEST_MESSAGE = 1000;

/** Markdown for a CI job's summary. */
export const summaryOf = (proof: Proof) =>
  `${['## Fixwright', ...proofParagraphs(proof)].filter(Boolean).join('\n\n')}\n\n`;

const escaped = (text: string, special = /[%\r\n]/g) => text.replace(special, encodeURIComponent);

function annotation(
  level: string,
  message: string,
  properties: { title: string; file?: string | undefined; line?: number },
) {
  const given = Object.entries(properties).flatMap(([name, value]) =>
    value ? `${name}=${escaped(String(value), /[%\r\n:,]/g)}` : [],
  );
  return `::${level} ${given.join(',')}::${escaped(shorten(redact(message), LONGEST_MESSAGE))}`;
}

/** The workflow commands by which GitHub Actions marks a pull request's lines. */
export function annotationsOf(proof: Proof): string[] {
  const level = { proven: 'notice', 'tests-pass': 'notice', unverified: 'warning', failed: 'error' }[
    proof.result
  ];
  const errors = testsNeedingAttention(proof).map(({ name, path, message = 'It does not pass.' }) =>
    annotation('error', message, { title: redact(name), file: path }),
  );
  const warnings = [
    ...openTestChanges(proof).map(({ reason, paths: [file] }) =>
      annotation('warning', reason, { title: 'Changed test', file }),
    ),
    ...(proof.strength?.gaps ?? []).map(({ path, line, reason }) =>
      annotation('warning', reason, { title: 'Gap in the tests', file: path, line }),
    ),
  ];
  return [
    annotation(level, describeVerdict(proof), { title: 'Fixwright' }),
    ...errors.slice(0, MAX_ANNOTATIONS),
    ...warnings.slice(0, MAX_ANNOTATIONS),
  ];
}
