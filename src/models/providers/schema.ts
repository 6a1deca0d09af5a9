import { z } from 'zod';

type Schema = Record<string, unknown>;
const Schema = z.record(z.string(), z.unknown());

const KEPT = new Set(['type', 'enum', 'const', 'required', 'description', '$ref']);
const SCHEMA_MAPS = new Set(['properties', '$defs']);

/**
 * Keeps the shape of a JSON Schema and drops its bounds, patterns and formats, which hosted services refuse
 * and which can crash a local server. Replies are validated against the whole schema afterwards.
 */
export function shapeOnly(schema: Schema): Schema {
  const shape: Schema = {};
  const inner = (value: unknown) => shapeOnly(Schema.safeParse(value).data ?? {});
  for (const [keyword, value] of Object.entries(schema)) {
    if (KEPT.has(keyword)) shape[keyword] = value;
    else if (keyword === 'items') shape.items = inner(value);
    else if (keyword === 'minItems' && value !== 0) shape.minItems = 1;
    else if ((keyword === 'anyOf' || keyword === 'oneOf') && Array.isArray(value))
      shape.anyOf = value.map(inner);
    else if (SCHEMA_MAPS.has(keyword))
      shape[keyword] = Object.fromEntries(
        Object.entries(Schema.parse(value)).map(([name, member]) => [name, inner(member)]),
      );
  }
  return shape.properties ? { ...shape, additionalProperties: false } : shape;
}
