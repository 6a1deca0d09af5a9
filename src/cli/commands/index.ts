import { withCodebase } from '../codebase';
import type { CommonOptions } from '../host';
import type { Result } from '../result';
import { lines } from '../terminal';

export const index = (options: CommonOptions): Promise<Result> =>
  withCodebase(options, async ({ codebase }) => {
    const report = await codebase.update();
    await codebase.vectorsReady();
    const skipped = report.skipped.map(({ path, reason }) => `Skipped ${path}: ${reason}`);
    return {
      json: report,
      text: lines([...skipped, `The index has ${report.files} files in ${report.chunks} chunks.`]),
    };
  });
