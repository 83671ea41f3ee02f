// Writes the portal's types from the OpenAPI document on standard input, keyed as operations declare their routes.
import { writeFileSync } from 'node:fs';
import { json } from 'node:stream/consumers';
import { compile, type JSONSchema } from 'json-schema-to-typescript';

const TARGET = 'libs/portal/api/routes.generated.ts';

interface Body {
  content: { 'application/json': { schema: JSONSchema } };
}

interface Endpoint {
  parameters: { name: string; in: string; required: boolean; schema: JSONSchema }[];
  requestBody?: Body;
  responses: { 200: Body };
}

const schemaOf = ({ content }: Body) => content['application/json'].schema;

function objectOf(fields: [string, JSONSchema][], required = fields.map(([name]) => name)): JSONSchema {
  return { type: 'object', properties: Object.fromEntries(fields), required };
}

function typesOf({ parameters: all, requestBody, responses }: Endpoint): JSONSchema {
  const parameters = all.filter((parameter) => parameter.in !== 'header');
  const named = objectOf(
    parameters.map(({ name, schema }) => [name, schema]),
    parameters.filter(({ required }) => required).map(({ name }) => name),
  );
  return objectOf([
    ['input', requestBody ? { allOf: [named, schemaOf(requestBody)] } : named],
    ['output', schemaOf(responses[200])],
  ]);
}

const { paths } = (await json(process.stdin)) as { paths: Record<string, Record<string, Endpoint>> };
const routes = Object.entries(paths).flatMap(([path, methods]) =>
  Object.entries(methods).map(([method, endpoint]): [string, JSONSchema] => [
    `${method.toUpperCase()} ${path.replace('/api/', '').replace(/\{(\w+)\}/g, ':$1')}`,
    typesOf(endpoint),
  ]),
);
const options = { additionalProperties: false, ignoreMinAndMaxItems: true, format: false };
const bannerComment = '// Written by "npm run api-types".';
writeFileSync(TARGET, await compile(objectOf(routes), 'Routes', { ...options, bannerComment }));
