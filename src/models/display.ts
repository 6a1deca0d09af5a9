import { OPENING_TAGS } from './tools/markup';

const BEFORE_FIRST_KEY = /^\s*(?:`{1,3}\w*\s*)?(?:\[\s*)?(?:\{\s*(?:"\w*)?)?$/;
const LIKE_A_BARE_CALL =
  /^\s*(?:```\w*\s*)?(?:\[\s*)?\{\s*"(?:name|arguments|parameters|type|function)"|^\s*```\w*\s*[<[]/;
const LONGEST_TAG = Math.max(...OPENING_TAGS.map((tag) => tag.length));

/** Where a tag begins, or may begin once more has come. */
function tagStart(text: string): number {
  const starts = OPENING_TAGS.map((tag) => text.indexOf(tag)).filter((at) => at >= 0);
  if (starts.length > 0) return Math.min(...starts);
  for (let at = Math.max(0, text.length - LONGEST_TAG); at < text.length; at++)
    if (OPENING_TAGS.some((tag) => tag.startsWith(text.slice(at)))) return at;
  return text.length;
}

/** What the user sees of a reply as it comes: nothing that may be a tool call, and nothing twice. */
export class Display {
  private shown = '';
  /** Of the current attempt: the text that may be shown, and what follows it. */
  private passed = '';
  private held = '';

  constructor(
    private readonly show: (delta: string) => void,
    private readonly mayCallTools: boolean,
  ) {}

  /** Another attempt is shown only where it continues from what the last one said. */
  restart(): void {
    this.passed = this.held = '';
  }

  take(delta: string): void {
    this.held += delta;
    const ready = this.held.slice(0, this.showable());
    this.held = this.held.slice(ready.length);
    const isCurrent = this.passed === this.shown;
    this.passed += ready;
    if (!isCurrent) this.finish(this.passed);
    else if (ready) {
      this.shown = this.passed;
      this.show(ready);
    }
  }

  /** Shows what was held back and turned out to be text. */
  finish(text: string): void {
    if (text.length <= this.shown.length || !text.startsWith(this.shown)) return;
    this.show(text.slice(this.shown.length));
    this.shown = text;
  }

  private showable(): number {
    const { held } = this;
    if (!this.mayCallTools) return held.length;
    if (!this.passed && (BEFORE_FIRST_KEY.test(held) || LIKE_A_BARE_CALL.test(held))) return 0;
    return tagStart(held);
  }
}
