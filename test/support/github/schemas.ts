import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import Ajv from 'ajv';

// The package's index would load every edition, 400 MB in all.
const file = createRequire(import.meta.url).resolve('@octokit/openapi/generated/api.github.com.json');
let description;
const published = () => (description ??= JSON.parse(readFileSync(file, 'utf8')));

const follow = (node) =>
  node?.$ref
    ? follow(
        node.$ref
          .split('/')
          .slice(1)
          .reduce((parent, key) => parent[key], published()),
      )
    : node;

const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));

/** OpenAPI 3.0's dialect as JSON Schema, with the schemas that it refers to gathered in `definitions`. */
function convert(node, definitions) {
  if (node.$ref) {
    const name = node.$ref.split('/').at(-1);
    if (!(name in definitions)) {
      definitions[name] = true;
      definitions[name] = convert(follow(node), definitions);
    }
    return { $ref: `#/definitions/${name}` };
  }
  const { nullable, ...schema } = node;
  const inner = (child) => convert(child, definitions);
  if (schema.properties) schema.properties = mapValues(schema.properties, inner);
  for (const key of ['items', 'additionalProperties'])
    if (typeof schema[key] === 'object') schema[key] = inner(schema[key]);
  for (const key of ['allOf', 'anyOf', 'oneOf']) if (schema[key]) schema[key] = schema[key].map(inner);
  return nullable ? { anyOf: [{ type: 'null' }, schema] } : schema;
}

const ajv = new Ajv({ strict: false, validateFormats: false, validateSchema: false, inlineRefs: false });
const validators = new Map();

export function check(schema, value, what: string) {
  if (!validators.has(schema)) {
    const definitions = {};
    validators.set(schema, ajv.compile({ allOf: [convert(schema, definitions)], definitions }));
  }
  const validate = validators.get(schema);
  if (!validate(value)) throw new Error(`${what} breaks GitHub's schema: ${ajv.errorsText(validate.errors)}`);
}

const typeOf = (value) => (Array.isArray(value) ? 'array' : typeof value);
const BLANKS = { string: '', integer: 1, number: 1, boolean: false };

/** `given` with every required field that it lacks. A field that GitHub never sends is an error. */
export function complete(reference, given?) {
  const schema = follow(reference);
  if (given === null || (given === undefined && schema.nullable)) return null;
  const choices = (schema.oneOf ?? schema.anyOf)?.map(follow);
  if (choices) return complete(choices.find(({ type }) => type === typeOf(given)) ?? choices[0], given);
  if (schema.allOf) {
    const parts = schema.allOf.map(follow);
    const properties = Object.assign({}, ...parts.map((part) => part.properties));
    return complete({ properties, required: parts.flatMap((part) => part.required ?? []) }, given);
  }
  if (schema.type === 'array') return (given ?? []).map((item) => complete(schema.items, item));
  if (!schema.properties) return given ?? schema.enum?.[0] ?? BLANKS[schema.type] ?? {};
  const required = Object.fromEntries((schema.required ?? []).map((name) => [name, undefined]));
  const stated = Object.entries(given ?? {}).filter(([, value]) => value !== undefined);
  return mapValues({ ...required, ...Object.fromEntries(stated) }, (value, name) => {
    if (!schema.properties[name]) throw new Error(`GitHub sends no "${name}" in ${schema.title}.`);
    return complete(schema.properties[name], value);
  });
}

const jsonOf = (part) => follow(part)?.content?.['application/json']?.schema;

/** What GitHub publishes about a route such as `GET /repos/{owner}/{repo}`. */
export function operationOf(route: string) {
  const [method, path] = route.split(' ');
  const operation = published().paths[path]?.[method.toLowerCase()];
  if (!operation) throw new Error(`GitHub has no route ${route}.`);
  return {
    parameters: (operation.parameters ?? []).map((parameter) => follow(parameter).name),
    body: jsonOf(operation.requestBody),
    success: Number(Object.keys(operation.responses)[0]),
    // Refusals that any route can give, such as a rate limit, are not listed with each.
    reply: (status: number) =>
      jsonOf(operation.responses[status]) ??
      (status >= 400 ? published().components.schemas['basic-error'] : undefined),
  };
}
