import { onTestFinished, vi } from 'vitest';

/** What the people on a forge do. Fixwright's user is `me`; `ana` is a collaborator and `stranger` is not. */
export interface ForgeUnderTest {
  tokenVariable: string;
  templatePath: string;
  addIssue(issue: {
    title: string;
    body?: string;
    isBug?: boolean;
    isMine?: boolean;
    comment?: string;
    image?: Buffer;
  }): Promise<{ number: number; url: string }>;
  closeIssue(number: number): Promise<unknown>;
  deleteIssue(number: number): Promise<unknown>;
  isClosed(number: number): Promise<boolean>;
  /** `owner` has its branch, and `cart` is src/cart.js there. */
  pull(
    number: number,
  ): Promise<{ title: string; body: string; draft: boolean; base: string; owner: string; cart: string }>;
  comment(
    number: number,
    comment: { by: string; text: string; line?: number; isResolved?: boolean },
  ): Promise<unknown>;
  approve(number: number): Promise<unknown>;
  /** `output` is the check's log, where the forge has logs. */
  check(number: number, name: string, passes: boolean, output: string): Promise<unknown>;
  merge(number: number): Promise<unknown>;
}

export function stubEnvironment(variables: Record<string, string>): void {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

/** The issues that a stand-in closes on merging a description. */
export const closedBy = (description: string) =>
  [...description.matchAll(/\bfixes #(\d+)/gi)].map(([, number]) => Number(number));
