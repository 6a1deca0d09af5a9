import { redact } from '../../domain/redact';
import { digest, type FileRecord } from '../index/record';
import { remembered } from '../index/tables';
import { roleOf } from '../rank/roles';

/** The short text that is embedded for a chunk. Its key is its hash, so it is embedded once. */
export interface Card {
  key: string;
  path: string;
  name: string;
  text: string;
}

const LONGEST_CARD = 140;

const spaced = (name: string) =>
  name
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim();

const known = new WeakMap<FileRecord, Map<string, { card: Card; chunk: number }>>();

/** By key. Ranking compares only source by meaning, so tests, docs and configuration get no cards. */
export function cardsOf(record: FileRecord): Map<string, { card: Card; chunk: number }> {
  return remembered(known, record, () => {
    const { path, contents } = record;
    const cards = new Map<string, { card: Card; chunk: number }>();
    if (roleOf(path) !== 'source') return cards;
    // Every token costs time, and the end of a path says the most.
    const place = spaced(
      path
        .replace(/\.\w+$/, '')
        .split('/')
        .slice(-2)
        .join(' '),
    );
    const add = (chunk: number, name: string, about: string) => {
      const text = `${place}: ${about}`.trim().slice(0, LONGEST_CARD);
      const key = digest(`${path}\0${text}`);
      if (!cards.has(key)) cards.set(key, { card: { key, path, name, text }, chunk });
    };
    contents.chunks.forEach(({ qualifiedName, name, signature, doc }, chunk) => {
      if (name === '') return;
      // Masked before it is taken apart and cut, after which a secret could not be told.
      const afterName = redact(signature).slice(Math.max(signature.indexOf(name), 0) + name.length);
      add(
        chunk,
        qualifiedName,
        `${spaced(qualifiedName)} (${spaced(afterName).slice(0, 30)}) ${redact(doc)}`,
      );
    });
    if (cards.size === 0 && contents.chunks.length > 0) add(0, '', '');
    return cards;
  });
}
