import { z } from 'zod';
import { openDatabase, type Database } from '../platform/sqlite';
import { AttemptStore } from './attempts';
import { CallStore } from './calls';
import { HistoryStore } from './history';
import { ImageStore } from './images';
import { InstructionStore } from './instructions';
import { IssueStore } from './issues';
import { JobStore } from './jobs';
import { LeaseStore } from './leases';
import { moveCheckout } from './move-checkout';
import { QuestionStore } from './questions';
import { ResolutionStore } from './resolutions';
import { RunStore } from './runs';
import { ScheduleStore } from './schedules';
import { STORE_FORMAT } from './schema';
import { StackStore } from './stacks';

const DataVersion = z.tuple([z.object({ data_version: z.number() })]);

/** One repository's issues and jobs, shared by every window and the command line. */
export class Store {
  readonly issues: IssueStore;
  readonly jobs: JobStore;
  readonly resolutions: ResolutionStore;
  readonly leases: LeaseStore;
  readonly attempts: AttemptStore;
  readonly calls: CallStore;
  readonly instructions: InstructionStore;
  readonly questions: QuestionStore;
  readonly images: ImageStore;
  readonly runs: RunStore;
  readonly history: HistoryStore;
  readonly stacks: StackStore;
  readonly schedules: ScheduleStore;
  private readonly database: Database;

  constructor(file: string) {
    this.database = openDatabase(file, STORE_FORMAT);
    this.issues = new IssueStore(this.database);
    this.jobs = new JobStore(this.database);
    this.resolutions = new ResolutionStore(this.database);
    this.leases = new LeaseStore(this.database);
    this.attempts = new AttemptStore(this.database);
    this.calls = new CallStore(this.database);
    this.instructions = new InstructionStore(this.database);
    this.questions = new QuestionStore(this.database);
    this.images = new ImageStore(this.database);
    this.runs = new RunStore(this.database);
    this.schedules = new ScheduleStore(this.database);
    this.history = new HistoryStore(this.database);
    this.stacks = new StackStore(this.database);
  }

  transaction<Result>(work: () => Result): Result {
    return this.database.transaction(work);
  }

  moveCheckout(from: string, to: string): void {
    moveCheckout(this.database, from, to);
  }

  /** Changes whenever another process has written. */
  outsideVersion(): number {
    return DataVersion.parse(this.database.all('PRAGMA data_version'))[0].data_version;
  }

  close(): void {
    this.database.close();
  }
}
