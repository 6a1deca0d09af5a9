import { plain } from '../forge/issues/words';

const THINGS = ['task', 'issue', 'bug', 'ticket', 'item', 'story', 'card'];

/** Headings as `plain` writes them. Where a sheet has several for one field, the earlier one here counts. */
const HEADINGS = {
  title: [
    ...['title', 'summary', 'subject', 'issue summary', 'short description'],
    ...[
      'titel',
      'zusammenfassung',
      'titre',
      'resume',
      'titulo',
      'resumen',
      'titolo',
      '标题',
      '概要',
      'タイトル',
    ],
    ...THINGS.flatMap((thing) => [`${thing} title`, `${thing} name`]),
    // Beside any of these, Name is the reporter's.
    ...['task', 'issue', 'bug', 'problem', 'name'],
  ],
  body: [
    ...[
      'description',
      'body',
      ...THINGS.map((thing) => `${thing} description`),
      'details',
      'desc',
      'text',
      'content',
    ],
    ...['what went wrong', 'what happened', 'describe the bug', 'describe the issue', 'describe the problem'],
    ...['beschreibung', 'descripcion', 'descricao', 'descrizione', '描述', '説明', 'summary', 'notes'],
  ],
  priority: ['priority', 'prio', 'prioritat', 'priorite', 'prioridad', 'prioridade', '优先级', 'severity'],
  status: ['state', 'status', 'statut', 'etat', 'estado', 'stato', '状态'],
  category: ['status category'],
  resolution: ['resolution'],
  url: ['url', 'issue url', 'web url', 'link'],
  key: ['issue key', 'identifier'],
  serial: ['id', 'issue id', 'key', 'number', 'no', 'ticket', 'ticket id', 'bug id'],
  team: ['team'],
  // Only Azure DevOps has these.
  workItem: ['work item type', 'area path', 'iteration path'],
};

/** Every column with such a heading counts: Jira writes one for each label and comment. */
const REPEATED = {
  // Azure DevOps gives each level of a tree its own column of titles.
  levels: /^title ?\d+$/,
  labels: /^(labels?|tags?|stichworter|etiquettes|etiquetas|标签)( \d+)?$/,
  comments: /^(comments?|kommentar|commentaire|comentario)( \d+)?$/,
  ended: /^(completed|cancell?ed|resolved|done|closed|completed at)$/,
  details:
    /^(custom field )?(steps|steps to reproduce|repro steps|(expected|actual)( results?| behaviou?r)?|acceptance criteria|environment|system info|details|notes)$/,
};

export type Columns = Record<keyof typeof HEADINGS, number | undefined> &
  Record<keyof typeof REPEATED, number[]> & {
    /** How many columns are understood; 0 if none can give a title. */
    known: number;
  };

/** Which column contains what, were this row the header. */
export function columnsOf(row: string[]): Columns {
  const headings = row.map((cell) => (cell.length < 60 ? plain(cell) : ''));
  const taken = new Set<number>();
  const take = (index: number) => index >= 0 && !taken.has(index) && Boolean(taken.add(index));
  const single = Object.entries(HEADINGS).map(([field, names]) => [
    field,
    names.map((name) => headings.indexOf(name)).find(take),
  ]);
  const repeated = Object.entries(REPEATED).map(([field, pattern]) => [
    field,
    headings.flatMap((heading, index) => (pattern.test(heading) && take(index) ? [index] : [])),
  ]);
  const columns = Object.fromEntries([...single, ...repeated]) as Columns;
  // Beside them, a column such as Name or Task is not the title.
  const title =
    columns.levels.length > 0 && headings[columns.title ?? -1] !== 'title'
      ? columns.levels[0]
      : columns.title;
  return { ...columns, title, known: (title ?? columns.body) === undefined ? 0 : taken.size };
}

/** How much a row looks like the header. Cells such as Bug, Done and No are also common values, so they say little. */
export function likenessOf(
  row: string[],
  { title, body, priority, status, key, url, labels }: Columns,
): number {
  const isPlainTitle = title !== undefined && /title|summary/i.test(row[title] ?? '');
  const distinctive = [title, body, priority, status, key, url, labels[0]];
  return distinctive.filter((index) => index !== undefined).length + (isPlainTitle ? 0.5 : 0);
}
