import type { Place } from '../../../src/domain/place';
import type { Risk } from '../../../src/domain/job/plan';

/** One function or file, and the files that depend on it: those with the most uses first. */
export interface Radius {
  subject: NonNullable<Risk['subject']>;
  files: { first: Place; uses: number }[];
}

const MOST_SUBJECTS = 6;

function byFile(places: Place[]): Radius['files'] {
  const files = new Map<string, Radius['files'][number]>();
  for (const place of places) {
    const { first = place, uses = 0 } = files.get(place.path) ?? {};
    files.set(place.path, { first, uses: uses + 1 });
  }
  return [...files.values()].sort((a, b) => b.uses - a.uses);
}

export const isFile = ({ name, path }: Radius['subject']) => name === path;

/** Functions before whole files, and of each the widest first. */
export const radiiOf = (risks: Risk[]): Radius[] =>
  risks
    .flatMap(({ subject, places }) =>
      subject && places.length > 0 ? { subject, files: byFile(places) } : [],
    )
    .sort((a, b) => Number(isFile(a.subject)) - Number(isFile(b.subject)) || b.files.length - a.files.length)
    .slice(0, MOST_SUBJECTS);

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

const NODE = { narrowest: 110, widest: 170, height: 40 };
const GAP = { across: 8, down: 26 };
const MOST_COLUMNS = 4;

/** Places as many of `count` nodes as fit in `width`, in a row above the centre and one below it. */
export function layOut(count: number, width: number): { centre: Box; around: Box[]; height: number } {
  const fitting = Math.floor((width + GAP.across) / (NODE.narrowest + GAP.across));
  const shown = Math.min(count, 2 * Math.max(1, Math.min(fitting, MOST_COLUMNS)));
  const above = Math.ceil(shown / 2);
  const row = (length: number, level: number): Box[] => {
    const step = Math.min(NODE.widest + GAP.across, (width + GAP.across) / Math.max(length, 1));
    const left = (width + GAP.across - step * length) / 2;
    const y = level * (NODE.height + GAP.down);
    return Array.from({ length }, (_, index) => ({
      x: left + index * step,
      y,
      width: step - GAP.across,
      height: NODE.height,
    }));
  };
  const centreWidth = Math.min(width, NODE.widest + 30);
  const centre = {
    x: (width - centreWidth) / 2,
    y: NODE.height + GAP.down,
    width: centreWidth,
    height: NODE.height,
  };
  const around = [...row(above, 0), ...row(shown - above, 2)];
  return { centre, around, height: Math.max(...[centre, ...around].map(({ y, height }) => y + height)) };
}

/** An SVG path from the edge of `from` to the facing edge of `to`. */
export function edge(from: Box, to: Box): string {
  const [x1, x2] = [from.x + from.width / 2, to.x + to.width / 2];
  const [y1, y2] = from.y < to.y ? [from.y + from.height, to.y] : [from.y, to.y + to.height];
  const middle = (y1 + y2) / 2;
  return `M${x1} ${y1} C${x1} ${middle} ${x2} ${middle} ${x2} ${y2}`;
}
