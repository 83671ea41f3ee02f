import { z } from 'zod';
import type { Operation } from '#skill';
import { ErrorBody } from './errors.js';

export interface ApiDescription {
  title: string;
  /** Which of an operation's two routes this API serves. */
  surface: 'admin' | 'public';
  /** The path that the routes are under: `/api`, or empty. */
  prefix: string;
  operations: Operation[];
}

export interface Endpoint {
  method: 'get' | 'post' | 'put' | 'patch' | 'delete';
  path: string;
  operation: Operation;
  output: z.ZodType;
}

/** Fixed paths come before those with a parameter in the same place. */
export function endpointsOf({ surface, prefix, operations }: ApiDescription): Endpoint[] {
  const endpoints = operations.flatMap((operation): Endpoint[] => {
    const [method, path] = operation[surface]?.split(' ') ?? [];
    if (!method) return [];
    if (!operation.output) throw new Error(`Operation ${operation.name} has a route, so it needs an output schema.`);
    return [
      {
        method: method.toLowerCase() as Endpoint['method'],
        path: `${prefix}/${path}`,
        operation,
        output: operation.output,
      },
    ];
  });
  const rank = ({ path }: Endpoint) => path.replaceAll(':', '~');
  return endpoints.toSorted((a, b) => (rank(a) === rank(b) ? 0 : rank(a) < rank(b) ? -1 : 1));
}

export function jsonSchemaOf(schema: z.ZodType, io: 'input' | 'output'): z.core.JSONSchema.BaseSchema {
  const { $schema: _, ...json } = z.toJSONSchema(schema, {
    io,
    unrepresentable: 'any',
    override: ({ zodSchema, jsonSchema }) => {
      if (zodSchema._zod.def.type === 'date') Object.assign(jsonSchema, { type: 'string', format: 'date-time' });
      if (jsonSchema.format) delete jsonSchema.pattern;
    },
  });
  return json;
}

export const IDEMPOTENCY_KEY = {
  name: 'Idempotency-Key',
  in: 'header',
  required: false,
  description: 'A write that is sent again with the same key is carried out once, and gets its first answer.',
  schema: { type: 'string', maxLength: 255 },
};

const jsonContent = (schema: object) => ({ 'application/json': { schema } });

function describe({ method, path, operation, output }: Endpoint) {
  const { properties = {}, required = [], ...input } = jsonSchemaOf(operation.input, 'input');
  const inPath = (name: string) => path.split('/').includes(`:${name}`);
  const hasBody = method !== 'get' && method !== 'delete';
  const fields = Object.entries(properties);
  const bodyFields = fields.filter(([name]) => !inPath(name));
  const body = {
    ...input,
    properties: Object.fromEntries(bodyFields),
    required: required.filter((name) => !inPath(name)),
  };
  const parameters = fields
    .filter(([name]) => inPath(name) || !hasBody)
    .map(([name, schema]) => ({
      name,
      in: inPath(name) ? 'path' : 'query',
      required: inPath(name) || required.includes(name),
      schema,
    }));
  return {
    operationId: operation.name,
    summary: operation.description,
    tags: [operation.name.split('.')[0]],
    parameters: method === 'get' ? parameters : [...parameters, IDEMPOTENCY_KEY],
    ...(hasBody &&
      (bodyFields.length > 0 || input.type !== 'object') && {
        requestBody: { required: body.required.length > 0, content: jsonContent(body) },
      }),
    responses: {
      200: { description: 'Done.', content: jsonContent(jsonSchemaOf(output, 'output')) },
      default: { description: 'Refused or failed.', content: jsonContent({ $ref: '#/components/schemas/Error' }) },
    },
  };
}

export function openApiDocument(api: ApiDescription): object {
  const paths: Record<string, Record<string, object>> = {};
  for (const endpoint of endpointsOf(api)) {
    (paths[endpoint.path.replace(/:(\w+)/g, '{$1}')] ??= {})[endpoint.method] = describe(endpoint);
  }
  return {
    openapi: '3.1.0',
    info: { title: api.title, version: '1' },
    security: [{ token: [] }],
    paths,
    components: {
      securitySchemes: { token: { type: 'http', scheme: 'bearer' } },
      schemas: { Error: jsonSchemaOf(ErrorBody, 'output') },
    },
  };
}
