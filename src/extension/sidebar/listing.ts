import { countIssues, listIssues } from '../../app/tracker/issues';
import type { Project } from '../../app/project';
import { isListed, loadIssues, stopListing } from '../../app/tracker/forge';
import { ISSUES_PER_PAGE, NO_FILTER, type IssueFilter } from '../../domain/issues/list';
import { problemOf } from '../../domain/problem';
import type { ConnectOptions } from '../../forge/forge';
import type { Remote } from '../../forge/remotes';

const FRESH_MILLISECONDS = 5 * 60_000;

/** How much of one repository's list the sidebar shows, and how far the forge's has been read. */
export class Listing {
  remote: Remote | undefined;
  /** Why the last look at the forge failed. */
  problem: string | undefined;
  private filter = NO_FILTER;
  private limit = ISSUES_PER_PAGE;
  private pages = 0;
  private forgeHasMore = false;
  private lookedAt = 0;
  private loading = new AbortController();

  constructor(
    readonly project: Project,
    private readonly onChange: () => void,
  ) {}

  get isOn(): boolean {
    return this.remote !== undefined && isListed(this.project, this.remote);
  }

  get isStale(): boolean {
    return Date.now() - this.lookedAt > FRESH_MILLISECONDS;
  }

  read() {
    const rows = listIssues(this.project, { ...this.filter, limit: this.limit + 1 });
    return { rows: rows.slice(0, this.limit), hasMore: rows.length > this.limit || this.forgeHasMore };
  }

  /** What is stored shows at once; the forge's answer follows. */
  narrow(filter: IssueFilter): void {
    this.end();
    this.filter = filter;
    this.limit = ISSUES_PER_PAGE;
    this.pages = 0;
    this.forgeHasMore = false;
    this.onChange();
  }

  /** Never rejects: a list that cannot be renewed says so above its stored copy. */
  async refresh(isThorough: boolean): Promise<void> {
    this.lookedAt = Date.now();
    await this.noting(async () => {
      [this.remote] = await this.project.forge.remotes();
      if (this.isOn) await this.load(1, 'silent', isThorough);
    });
  }

  async turnOn(): Promise<void> {
    this.remote = await this.project.forge.home();
    await this.load(1, 'ask');
    this.problem = undefined;
    this.onChange();
  }

  turnOff(): void {
    this.problem = undefined;
    this.narrow(this.filter);
    if (this.remote) stopListing(this.project, this.remote);
  }

  async showMore(): Promise<void> {
    this.limit = Math.min(this.limit, countIssues(this.project, this.filter)) + ISSUES_PER_PAGE;
    this.onChange();
    if (this.forgeHasMore) await this.noting(() => this.load(this.pages + 1, 'silent'));
  }

  end(): void {
    this.loading.abort();
  }

  private async load(page: number, signIn: ConnectOptions['signIn'], isThorough = false): Promise<void> {
    this.end();
    const { signal } = (this.loading = new AbortController());
    try {
      const { hasMore } = await loadIssues(this.project, {
        filter: this.filter,
        page,
        signIn,
        signal,
        isThorough,
      });
      if (page < this.pages) return;
      this.pages = page;
      this.forgeHasMore = hasMore;
    } catch (error) {
      if (!signal.aborted) throw error;
    }
  }

  private async noting(work: () => Promise<void>): Promise<void> {
    this.problem = await work().then(
      () => undefined,
      (error: unknown) => problemOf(error).message,
    );
    this.onChange();
  }
}
