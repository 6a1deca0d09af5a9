import type { Project } from '../../app/project';
import type { ModelChoice } from '../../domain/catalog';
import type { Hint } from '../../domain/issues/issue';
import type { Decision } from '../../domain/job/job';
import type { ModelName } from '../../domain/model';
import type { Choices } from '../../protocol/panel';
import type { Remedy } from '../../domain/problem';
import type { ModelPicker } from '../models/picker';
import type { Projects } from '../projects';
import type { MyChanges } from '../proofs/my-changes';

/** What the panel needs from the rest of the editor. */
export interface PanelHost {
  projects: Projects;
  hunks: {
    show(project: Project, jobId: string, hunkId?: string): Promise<void>;
    showAllFiles(project: Project, jobId: string): Promise<void>;
    decide(
      project: Project,
      jobId: string,
      hunkIds: string[] | 'all',
      decision: Decision | null,
    ): Promise<void>;
  };
  myChanges: MyChanges;
  proveAgain(project: Project): Promise<void>;
  writeMissingTests(project: Project): Promise<void>;
  /** Shows the job in the panel once it exists. Returns without one if the user backs out. */
  startJob(
    project: Project,
    issueId: string,
    hints: Hint[],
    choices?: Partial<Choices> & { chain?: string },
  ): Promise<void>;
  queueIssues(project: Project, issueIds: string[]): Promise<void>;
  applyRemedy(project: Project, remedy: Remedy, jobId?: string): Promise<void>;
  /** Asks for whatever the models still lack. False if the user backed out. */
  prepareModels(project: Project, choice?: ModelChoice): Promise<boolean>;
  /** Undefined once a model is chosen. */
  firstModelChoices(): Promise<ModelChoice[]> | undefined;
  pickModel(): Promise<ModelName | undefined>;
  pickStepModel: ModelPicker['pickForStep'];
  openWorktree(project: Project, jobId: string): Promise<void>;
}
