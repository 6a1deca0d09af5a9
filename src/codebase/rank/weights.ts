import fitted from './weights.json';

/** Written by `npm run bench:locate -- --write-weights`. */
export const WEIGHTS = fitted;

export type FileSignal = keyof typeof fitted.files;
export type PassageSignal = keyof typeof fitted.passages;
export type EvidenceSignal = keyof typeof fitted.evidence;

export const FILE_SIGNALS = Object.keys(fitted.files) as FileSignal[];
