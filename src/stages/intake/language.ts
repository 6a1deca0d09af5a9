import { francAll } from 'franc-min';

export const ENGLISH = 'English';

const LANGUAGES =
  'eng cmn jpn kor rus ukr spa por fra deu ita nld pol ces tur vie ind swe arb pes hin tha ell'.split(' ');
const NOT_LATIN = /(?!\p{Script=Latin})\p{L}/gu;
/** Letter statistics mislead on less text than this, and on a closer call than this. */
const SHORTEST_LATIN_TEXT = 40;
const CLEAR_LEAD = 0.9;

const names = new Intl.DisplayNames(['en'], { type: 'language' });

/** The language of some prose, by its English name. If unsure, it is English. */
export function detectLanguage(prose: string): string {
  const sample = prose
    .slice(0, 4000)
    .replace(/\S*[_/\\(=⟦]\S*|\b[a-z]+[A-Z]\w*/g, (word) => word.replace(/[ -~]/g, ''));
  const foreign = (sample.match(NOT_LATIN) ?? []).join('');
  const latin = sample.match(/\p{Script=Latin}/gu)?.length ?? 0;
  // One character of Chinese or Japanese says about as much as four Latin letters.
  const byScript = foreign.length >= 2 && foreign.length * 4 > latin;
  if (!byScript && latin < SHORTEST_LATIN_TEXT) return ENGLISH;
  const ranking = francAll(byScript ? sample.replace(/\p{Script=Latin}/gu, '') : sample, {
    minLength: 2,
    only: LANGUAGES,
  });
  const [best = 'und'] = ranking[0] ?? [];
  const english = ranking.find(([code]) => code === 'eng')?.[1] ?? 0;
  return best === 'und' || english > CLEAR_LEAD ? ENGLISH : (names.of(best) ?? ENGLISH);
}
