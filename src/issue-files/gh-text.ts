/** Without `--json`, `gh issue list` writes these columns, with no header and no quoting. */
const LISTED = /^(\d+)\t(OPEN|CLOSED)\t([^\t]*)\t([^\t]*)/;
/** `gh issue view` writes fields, then the body. */
const VIEWED = /^(title:\t.*\n(?:[\w-]+:.*\n)+)--\n/;

const labelsIn = (list = '') => list.split(', ').filter(Boolean);

/** What gh would have written with `--json`; undefined if this is not its text. */
export function ghTextAsJson(text: string): object[] | undefined {
  const [head, fields] = VIEWED.exec(text) ?? [];
  if (head && fields) {
    const field = (name: string) => new RegExp(`^${name}:\t(.+)$`, 'm').exec(fields)?.[1];
    const number = Number(field('number')) || undefined;
    const body = text.slice(head.length).trim();
    return [
      { number, title: field('title'), state: field('state'), labels: labelsIn(field('labels')), body },
    ];
  }
  if (!LISTED.test(text)) return undefined;
  const rows = text
    .split('\n')
    .filter((line) => line.trim())
    .map((line) => LISTED.exec(line));
  if (!rows.every((row) => row !== null)) return undefined;
  return rows.map(([, number, state, title, labels]) => ({
    number: Number(number),
    state,
    title,
    labels: labelsIn(labels),
  }));
}
