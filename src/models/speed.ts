import { mkdir, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import type { ModelName } from '../domain/model';

const Work = z.object({ tokens: z.number().min(0), milliseconds: z.number().min(0) });
type Work = z.infer<typeof Work>;
const Speed = z.object({ reading: Work, writing: Work });
type Speed = z.infer<typeof Speed>;
const SpeedsFile = z.record(z.string(), Speed);

/** The weight that earlier replies keep each time a new one is measured. */
const KEPT = 0.7;

const blend = (earlier: Work | undefined, latest: Work): Work => ({
  tokens: (earlier?.tokens ?? 0) * KEPT + latest.tokens,
  milliseconds: (earlier?.milliseconds ?? 0) * KEPT + latest.milliseconds,
});

/** How fast each model reads and writes. Only estimates rest on it, so a lost or corrupt file is measured again. */
export class Speeds {
  private readonly file: string;
  private known: Record<ModelName, Speed> = {};

  constructor(home: string) {
    this.file = path.join(home, 'speeds.json');
  }

  async load(): Promise<void> {
    this.known = await readFile(this.file, 'utf8')
      .then((text) => SpeedsFile.parse(JSON.parse(text)))
      .catch(() => this.known);
  }

  async record(model: ModelName, latest: Speed): Promise<void> {
    await this.load();
    const earlier = this.known[model];
    this.known[model] = {
      reading: blend(earlier?.reading, latest.reading),
      writing: blend(earlier?.writing, latest.writing),
    };
    await mkdir(path.dirname(this.file), { recursive: true })
      .then(() => writeFile(this.file, JSON.stringify(this.known)))
      .catch(() => undefined);
  }

  estimate(model: ModelName, inputTokens: number, outputTokens: number): number | undefined {
    const speed = this.known[model];
    if (!speed?.reading.tokens || !speed.writing.tokens) return undefined;
    const time = (tokens: number, work: Work) => (tokens * work.milliseconds) / work.tokens;
    return Math.round(time(inputTokens, speed.reading) + time(outputTokens, speed.writing));
  }
}
