import type { IndexStatus } from '../domain/codebase';

// An update of fewer files is over before anyone could read its progress.
const FILES_WORTH_SHOWING = 20;

/** Turns what updates and vectors do, often at once, into one status that does not flicker at every save. */
export class Status {
  current: IndexStatus = { phase: 'idle', done: 0, total: 0 };
  /** Why search runs without vectors. */
  vectorNotice: string | undefined;
  private updates = 0;
  private files = 0;

  constructor(private readonly announce: (status: IndexStatus) => void) {}

  updateStarted(): void {
    if (this.updates++ === 0 && !this.isIn('vectors', 'ready')) this.show('words', 0, 0);
  }

  updateProgressed(done: number, total: number): void {
    if (this.isIn('words') || total >= FILES_WORTH_SHOWING) this.show('words', done, total);
  }

  updateEnded(files: number, vectorsFollow: boolean): void {
    this.updates--;
    this.files = files;
    if (this.isIn('vectors')) return;
    if (vectorsFollow && !this.isIn('ready')) this.show('vectors', 0, files);
    else this.show('ready', files, files);
  }

  updateAborted(): void {
    if (--this.updates === 0 && this.isIn('words')) this.cancelled();
  }

  updateFailed(cause: string): void {
    this.updates--;
    this.show('failed', this.current.done, this.current.total, cause);
  }

  vectorsProgressed(done: number, total: number): void {
    const isLong = this.isIn('ready') && total - done >= FILES_WORTH_SHOWING;
    if (this.isIn('vectors') || isLong) this.show('vectors', done, total);
  }

  vectorsEnded(notice: string | undefined): void {
    this.vectorNotice = notice;
    if (this.isIn('vectors', 'ready')) this.show('ready', this.files, this.files);
  }

  cancelled(): void {
    if (this.isIn('words', 'vectors')) this.show('cancelled', this.current.done, this.current.total);
  }

  private isIn(...phases: IndexStatus['phase'][]): boolean {
    return phases.includes(this.current.phase);
  }

  private show(phase: IndexStatus['phase'], done: number, total: number, notice = this.vectorNotice): void {
    const status = { phase, done, total, ...(notice && { notice }) };
    if (JSON.stringify(status) === JSON.stringify(this.current)) return;
    this.current = status;
    this.announce(status);
  }
}
