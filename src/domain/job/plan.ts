import { z } from 'zod';
import { Place } from '../place';
import { Citation } from '../research';

export const PlannedFile = z.object({
  path: z.string().min(1),
  action: z.enum(['change', 'create', 'delete']),
  /** Functions to change or add. Those that exist have their lines. */
  functions: z.array(z.object({ name: z.string(), start: z.int().optional(), end: z.int().optional() })),
});
export type PlannedFile = z.infer<typeof PlannedFile>;

export const Task = z.object({
  title: z.string().min(1),
  /** What to do, in enough words for a coder who sees only this task. */
  detail: z.string(),
  files: z.array(PlannedFile).min(1),
  doneWhen: z.string(),
});
export type Task = z.infer<typeof Task>;

export const Risk = z.object({
  level: z.enum(['low', 'medium', 'high']),
  text: z.string(),
  /** `computed` is a fact from code; `model` is an opinion. */
  source: z.enum(['computed', 'model']),
  places: z.array(Place),
  /** Where `places` call or import one function or file: that one, the centre of the blast radius. */
  subject: Place.extend({ name: z.string() }).optional(),
});
export type Risk = z.infer<typeof Risk>;

/** Runs in the worktree after the coder, and is approved with the plan. */
export const PlannedCommand = z.object({
  purpose: z.enum(['install', 'generate', 'format']),
  command: z.string().trim().min(1),
});
export type PlannedCommand = z.infer<typeof PlannedCommand>;

export const MAX_TASKS = 12;

export const Plan = z.object({
  summary: z.string(),
  /** In dependency order. */
  tasks: z.array(Task).min(1).max(MAX_TASKS),
  risks: z.array(Risk),
  tests: z.array(z.string()),
  commands: z.array(PlannedCommand).max(5).default([]),
  /** What proving the change will run, found in the project. No model writes these. */
  testCommands: z.array(z.string()).optional(),
  /** The findings of research that it rests on. */
  citations: z.array(Citation).optional(),
});
export type Plan = z.infer<typeof Plan>;
