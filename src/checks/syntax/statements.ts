import type { Node } from 'web-tree-sitter';
import type { LanguageSyntax } from './languages';
import { isLeftOut, isNotMutated } from './exclusions';
import type { Lines } from './lines';
import { mutantsOf, removalOf, type RankedMutant } from './mutants';
import {
  conditionOf,
  consequenceOf,
  firstLineOf,
  FUNCTIONS,
  isComment,
  JUMPS,
  lastLineOf,
  partsOf,
  quoted,
  STRINGS,
} from './nodes';
import { positionOf, trapBefore, type StatementPosition } from './positions';
import type { Mutant, Statement } from './types';

/** Every operand and boundary of a condition is tried, and other mutants fill up to these. */
const MAX_MUTANTS = { ofALine: 3, ofAStatement: 5 };
/** A statement that starts as a removed line did is an edit of that, and was needed before the change. */
const SAME_START = 12;
const SAYS_NOTHING = /^([{}()[\];,:]|else|try|finally|default)$/;
const DEFINES =
  /^(abstract_)?class_|^(decorated_definition|(impl|mod|trait)_item|(enum|record)_declaration|module|internal_module)$/;

/** Its first lines run when the file is loaded, which says nothing of any test. */
function isDefinition(node: Node): boolean {
  if (node.type !== 'export_statement') return FUNCTIONS.test(node.type) || DEFINES.test(node.type);
  const inner = node.childForFieldName('declaration') ?? node.childForFieldName('value');
  return !inner || isDefinition(inner) || isLeftOut(inner);
}

function ownerOf(statement: Node): Node | null | undefined {
  const { parent } = statement;
  return (parent?.type === 'statement_list' ? parent.parent : parent)?.parent;
}

function best(ranked: RankedMutant[]): Mutant[] {
  const chosen: RankedMutant[] = [];
  for (const one of ranked.toSorted((a, b) => a.rank - b.rank)) {
    const onItsLine = chosen.filter(({ line }) => line === one.line).length;
    const hasRoom = onItsLine < MAX_MUTANTS.ofALine && chosen.length < MAX_MUTANTS.ofAStatement;
    if (one.rank === 0 || hasRoom) chosen.push(one);
  }
  return chosen.map(({ edits, line, what, subject }) => {
    const isUnclear = ranked.filter((other) => other.line === line && other.what === what).length > 1;
    return { edits, line, what: isUnclear ? `${what} in ${quoted(subject.text)}` : what };
  });
}

/** Finds the statements that a change has written, each with its mutants. */
export class StatementFinder {
  private readonly found: Statement[] = [];
  private lastId = 0;

  constructor(
    private readonly text: string,
    private readonly lines: Lines,
    private readonly language: LanguageSyntax,
  ) {}

  find(root: Node): Statement[] {
    this.visit(root, undefined, true);
    return this.found.sort((a, b) => a.start - b.start);
  }

  private visit(
    node: Node,
    own: { lines: Set<number>; proposals: RankedMutant[] } | undefined,
    mutates: boolean,
  ) {
    if (own && mutates) own.proposals.push(...mutantsOf(node, this.language));
    if (node.childCount === 0 || STRINGS.test(node.type)) {
      if (SAYS_NOTHING.test(node.type)) return;
      for (let line = firstLineOf(node); line <= lastLineOf(node); line++)
        if (this.lines.isNew(line)) own?.lines.add(line);
      return;
    }
    const mutatesWithin = FUNCTIONS.test(node.type) || (mutates && !isNotMutated(node));
    const block = ++this.lastId;
    let stretch = block;
    for (const [at, child] of node.children.entries()) {
      const position = positionOf(child, node, node.fieldNameForChild(at), this.language);
      const isChanged = this.lines.anyNew(firstLineOf(child), lastLineOf(child));
      if (isChanged && !isComment(child) && !isLeftOut(child)) {
        if (!position) this.visit(child, own, mutatesWithin);
        else if (isDefinition(child)) this.visit(child, undefined, true);
        else if (position === 'alone')
          this.add(child, position, { block: ++this.lastId, stretch: this.lastId });
        else this.add(child, position, { block, stretch });
      }
      if (position === 'listed' && !isDefinition(child) && child.descendantsOfType(JUMPS).length > 0)
        stretch = ++this.lastId;
    }
  }

  private add(node: Node, position: StatementPosition, place: Pick<Statement, 'block' | 'stretch'>): void {
    const own = { lines: new Set<number>(), proposals: [] as RankedMutant[] };
    this.visit(node, own, true);
    if (own.lines.size === 0) return;
    const isNew = ({ line, subject }: RankedMutant) =>
      this.lines.isNew(line) && !this.lines.wasThere(line, subject.text);
    const inner = own.proposals.filter(isNew);
    const all = [...inner, ...this.removals(node, position, inner.length > 0).filter(isNew)];
    this.found.push({
      ...place,
      start: node.startIndex,
      end: node.endIndex,
      firstLine: firstLineOf(node),
      lastLine: lastLineOf(node),
      lines: [...own.lines],
      trap: trapBefore(node, position, this.text, this.language),
      mutants: best(all),
    });
  }

  private removals(node: Node, position: StatementPosition, hasOthers: boolean): RankedMutant[] {
    const owner = position === 'alone' ? node.parent : ownerOf(node);
    const siblings = position === 'listed' && node.parent ? partsOf(node.parent) : [node];
    const condition = owner && conditionOf(owner);
    // Making its new condition false does the same.
    const isTaken = owner && (consequenceOf(owner)?.endIndex ?? 0) >= node.endIndex;
    const isGuarded =
      siblings.length === 1 && isTaken && condition && this.lines.isNew(firstLineOf(condition));
    const isEdit = this.lines.wasThere(firstLineOf(node), node.text.slice(0, SAME_START));
    if (hasOthers || isEdit || isGuarded || position === 'declared') return [];
    const isLast = FUNCTIONS.test(owner?.type ?? '') && siblings.at(-1)?.id === node.id;
    return removalOf(node, this.language, isLast);
  }
}
