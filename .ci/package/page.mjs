// The editor's page for an extension follows only web links and links within itself, and shows only images from the
// web. The project has no public address, so the page holds the docs that the README links to, and the images are
// left to the Open Manual command.
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { fromMarkdown } from 'mdast-util-from-markdown';

const README = 'README.md';
const WEB_ADDRESS = /^[a-z]+:/i;

const nodesIn = (node) => [node, ...(node.children ?? []).flatMap(nodesIn)];
const textOf = (node) => node.value ?? (node.children ?? []).map(textOf).join('');

/** As GitHub names a heading. */
const slugOf = (heading) =>
  textOf(heading)
    .toLowerCase()
    .replace(/[^\p{L}\p{N}_ -]/gu, '')
    .replaceAll(' ', '-');

const anchorOf = (file, slug = '') => `${file.replace(/\W/g, '-')}-${slug}`;

const runsNpm = (node) =>
  nodesIn(node).some(({ type, value }) => ['code', 'inlineCode'].includes(type) && value.startsWith('npm '));

/** Whoever reads this page has the extension, so what the README says about building it is left out. */
function withoutBuildSteps(text) {
  const blocks = fromMarkdown(text).children;
  const cuts = blocks.flatMap((block, index) => {
    const next = blocks[index + 1];
    const leadsToNpm = textOf(block).endsWith(':') && next?.type === 'code' && runsNpm(next);
    if (block.type !== 'list')
      return leadsToNpm || runsNpm(block) ? [[block.position.start.offset, block.position.end.offset]] : [];
    // The first number stays, because a list counts from it.
    const [first, second] = block.children.map((item) => item.children[0].position.start.offset);
    return second && runsNpm(block.children[0]) ? [[first, second]] : [];
  });
  return cuts.reduceRight((all, [from, to]) => all.slice(0, from) + all.slice(to), text);
}

function readPage(root, file) {
  const source = readFileSync(path.join(root, file), 'utf8');
  const text = file === README ? withoutBuildSteps(source) : source;
  const nodes = nodesIn(fromMarkdown(text));
  return { file, text, nodes, slugs: nodes.filter(({ type }) => type === 'heading').map(slugOf) };
}

function targetOf(page, url) {
  const [name, slug] = decodeURI(url).split('#');
  return { file: name ? path.posix.join(path.posix.dirname(page.file), name) : page.file, slug };
}

const isLocal = ({ type, url }) => (type === 'link' || type === 'image') && !WEB_ADDRESS.test(url);

/** The README, then every doc that it leads to. */
function pagesFrom(root) {
  const pages = new Map([[README, readPage(root, README)]]);
  for (const page of pages.values())
    for (const { url } of page.nodes.filter(isLocal)) {
      const { file } = targetOf(page, url);
      if (!existsSync(path.join(root, file)))
        throw new Error(`${page.file} links to ${url}, which is missing.`);
      if (file.endsWith('.md') && !pages.has(file)) pages.set(file, readPage(root, file));
    }
  return pages;
}

/** Each is [from, to, text]. */
function editsFor(node, page, pages) {
  const [start, end] = [node.position.start.offset, node.position.end.offset];
  if (node.type === 'heading')
    return [[start, start, `<a id="${anchorOf(page.file, slugOf(node))}"></a>\n\n`]];
  if (!isLocal(node)) return [];
  if (node.type === 'image')
    return [
      [
        start,
        end,
        `_${node.alt.replace(/\.$/, '')}._ To see it, run **Fixwright: Open Manual** from the Command Palette.`,
      ],
    ];
  const { file, slug } = targetOf(page, node.url);
  const target = pages.get(file);
  const labelEnd = node.children.at(-1)?.position.end.offset ?? start + 1;
  if (target) return [[labelEnd, end, `](#${anchorOf(file, target.slugs.includes(slug) ? slug : '')})`]];
  // Source files are not in the package, so only the link's text stays.
  return [
    [start, start + 1, ''],
    [labelEnd, end, ''],
  ];
}

function render(page, pages) {
  const edits = page.nodes.flatMap((node) => editsFor(node, page, pages)).sort(([a], [b]) => b - a);
  const text = edits.reduce((all, [from, to, put]) => all.slice(0, from) + put + all.slice(to), page.text);
  return `<a id="${anchorOf(page.file)}"></a>\n\n${text}`;
}

/** The Markdown of the installed extension's page. */
export function extensionPage(root) {
  const pages = pagesFrom(root);
  return [...pages.values()].map((page) => render(page, pages)).join('\n---\n\n');
}
