import { fromMarkdown } from 'mdast-util-from-markdown';
import type { ForgeKind } from '../../domain/forge';
import { listTree, readFiles } from '../../git/trees';

/** The parts of a description, as Markdown. An empty one is left out. */
export type DescriptionParts = Record<'problem' | 'change' | 'risks' | 'proof' | 'closing', string>;

const TITLES = { problem: 'Problem', change: 'Change', risks: 'Risks', proof: 'Proof', closing: '' };

/** The headings that a part may go under, the best first. */
const HEADINGS: Record<keyof DescriptionParts, RegExp[]> = {
  problem: [
    /problem|motivation|\bwhy\b|context|background|current behaviou?r/i,
    /description|summary|overview|\bwhat\b/i,
  ],
  change: [
    /\bchanges\b|what changed|solution|approach|new behaviou?r/i,
    /description|summary|overview|\bwhat\b/i,
  ],
  risks: [/risk|impact|side.effect/i],
  proof: [/\btest|verif|validat|\bqa\b/i],
  closing: [/(related|linked) issue|^issues?\b|ticket|^(fixes|closes)/i],
};
const ASKS_FOR_TICKS = /checklist|\b(types?|kind) of\b/i;
const CLOSING_BLANK = /^([-*] )?(?:fix(?:es)?|closes?|resolves?):? *#(?!\d).*$/im;

/** Gitea's settings for a template, which are not part of its text. */
const FRONT_MATTER = /^---[ \t]*\n\w+:[^]*?\n---[ \t]*\n/;

const inFolders = (...folders: string[]) =>
  [String.raw`(\.md|\.txt)?`, String.raw`/[^/]+\.md`].flatMap((ending) =>
    folders.map((folder) => new RegExp(`^${folder}pull_request_template${ending}$`, 'i')),
  );
/** The best first. */
const TEMPLATES: Record<ForgeKind, RegExp[]> = {
  github: inFolders(String.raw`\.github/`, '', 'docs/'),
  gitlab: [
    /^\.gitlab\/merge_request_templates\/default\.md$/i,
    /^\.gitlab\/merge_request_templates\/[^/]+\.md$/i,
  ],
  gitea: inFolders('', String.raw`\.gitea/`, String.raw`\.forgejo/`, String.raw`\.github/`),
  forgejo: inFolders('', String.raw`\.forgejo/`, String.raw`\.gitea/`, String.raw`\.github/`, 'docs/'),
};

/** The repository's pull request template at `commit`; empty if it has none. */
export async function templateAt(root: string, commit: string, kind: ForgeKind = 'github'): Promise<string> {
  const paths = [...(await listTree(root, commit)).keys()].filter((path) => /request_template/i.test(path));
  const [path] = TEMPLATES[kind].flatMap((pattern) => paths.filter((one) => pattern.test(one)));
  const bytes = path ? (await readFiles(root, commit, [path])).get(path) : undefined;
  return new TextDecoder().decode(bytes).replace(/\r\n?/g, '\n').replace(FRONT_MATTER, '');
}

/** Cut before each heading, or line in bold that serves as one. */
function sectionsOf(template: string): { heading: string; text: string }[] {
  const starts = fromMarkdown(template).children.flatMap((node) => {
    const start = node.position?.start.offset ?? 0;
    const [line = ''] = template.slice(start).split('\n', 1);
    const isHeading = node.type === 'heading' || /^([-*] )?\*\*[^*]+\*\*:?\s*(\(.*\))?$/.test(line);
    return isHeading ? [{ start, heading: line.replace(/^[#*\s-]+/, '') }] : [];
  });
  return [{ start: 0, heading: '' }, ...starts].map(({ start, heading }, index) => ({
    heading,
    text: template.slice(start, starts[index]?.start).trim(),
  }));
}

/** Puts each part under the template's heading for it, or under one of its own at the end. No box is ticked. */
export function fillPullRequestTemplate(template: string, parts: DescriptionParts): string {
  const hasBlank = parts.closing !== '' && CLOSING_BLANK.test(template);
  const sections = sectionsOf(hasBlank ? template.replace(CLOSING_BLANK, `$1${parts.closing}`) : template);
  const open = sections.filter(({ heading }) => !ASKS_FOR_TICKS.test(heading));
  const added: string[] = [];
  for (const name of ['problem', 'change', 'risks', 'proof', 'closing'] as const) {
    if (!parts[name] || (name === 'closing' && hasBlank)) continue;
    const [section] = HEADINGS[name].flatMap((pattern) =>
      open.filter(({ heading }) => pattern.test(heading)),
    );
    if (section) section.text += `\n\n${parts[name]}`;
    else added.push(TITLES[name] && `## ${TITLES[name]}`, parts[name]);
  }
  return `${[...sections.map(({ text }) => text), ...added].filter(Boolean).join('\n\n')}\n`;
}
