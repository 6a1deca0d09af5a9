import type { Activity } from '../protocol/job-view';

const MILLISECONDS_BETWEEN_REPORTS = 100;

/** Tells the hosts what an attempt is doing, a few times a second at most. */
export class ActivityReporter {
  private current: Activity;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly ids: { jobId: string; attemptId: string },
    private readonly report: (activity: Activity) => void,
  ) {
    this.current = { ...ids, label: '', text: '', since: Date.now() };
  }

  start(label: string, estimateMilliseconds?: number): void {
    this.flush();
    this.current = { ...this.ids, label, text: '', since: Date.now(), estimateMilliseconds };
    this.report(this.current);
  }

  update(label: string, moreText = ''): void {
    this.current = { ...this.current, label, text: this.current.text + moreText };
    this.timer ??= setTimeout(() => this.flush(), MILLISECONDS_BETWEEN_REPORTS);
  }

  flush(): void {
    if (!this.timer) return;
    clearTimeout(this.timer);
    this.timer = undefined;
    this.report(this.current);
  }
}
