import { z } from 'zod';

type Schema = Record<string, unknown>;
const Schema = z.record(z.string(), z.unknown());

const KEPT = new Set(['type', 'enum', 'const', 'required', 'description', '$ref']);
const SCHEMA_MAPS = new Set(['properties', '$defs']);
const BOUNDS = new Set(['minItems', 'maxItems', 'minLength', 'maxLength']);
/** A grammar spells a bound out, rule by rule. */
const LARGEST_GRAMMAR_BOUND = 500;

/**
 * Keeps the shape of a JSON Schema and drops its bounds, patterns and formats, which hosted services refuse
 * and which can crash a local server. Replies are validated against the whole schema afterwards.
 * The embedded runtime's grammar also takes small bounds, which stop a weak model from running on.
 */
export function shapeOnly(schema: Schema, reader: 'server' | 'grammar' = 'server'): Schema {
  const shape: Schema = {};
  const inner = (value: unknown) => shapeOnly(Schema.safeParse(value).data ?? {}, reader);
  for (const [keyword, value] of Object.entries(schema)) {
    const isUsableBound =
      reader === 'grammar' && BOUNDS.has(keyword) && Number(value) <= LARGEST_GRAMMAR_BOUND;
    if (KEPT.has(keyword) || isUsableBound) shape[keyword] = value;
    else if (keyword === 'items') shape.items = inner(value);
    else if (keyword === 'minItems' && value !== 0) shape.minItems = 1;
    else if ((keyword === 'anyOf' || keyword === 'oneOf') && Array.isArray(value))
      shape[reader === 'grammar' ? 'oneOf' : 'anyOf'] = value.map(inner);
    else if (SCHEMA_MAPS.has(keyword))
      shape[keyword] = Object.fromEntries(
        Object.entries(Schema.parse(value)).map(([name, member]) => [name, inner(member)]),
      );
  }
  return shape.properties ? { ...shape, additionalProperties: false } : shape;
}
