import escape from 'escape-html';
import type { z } from 'zod';
import { type ApiDescription, endpointsOf, jsonSchemaOf } from './openapi.js';

type Schema = z.core.JSONSchema.BaseSchema;

export const DOCS_STYLE = `
:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif }
body { max-width: 56rem; margin: 2rem auto; padding: 0 1rem }
details { border-top: 1px solid #8884; padding: .5rem 0 }
summary { cursor: pointer }
summary code { font-weight: 600; margin-right: .5rem }
pre { background: #8882; border-radius: .5rem; overflow-x: auto; padding: .75rem }
h3 { font-size: .85rem; margin: .75rem 0 0; opacity: .7 }`;

/** A schema in TypeScript's notation, which is quicker to read than JSON Schema. */
function shapeOf(given: unknown, indent = ''): string {
  const { anyOf, oneOf, enum: values, properties, required = [], items, type, format, ...rest } = given as Schema;
  const choices = anyOf ?? oneOf;
  if (choices) return choices.map((choice) => shapeOf(choice, indent)).join(' | ');
  if (values ?? rest.const !== undefined)
    return (values ?? [rest.const]).map((value) => JSON.stringify(value)).join(' | ');
  if (items) return `Array<${shapeOf(items, indent)}>`;
  if (!properties) return format ?? String(type ?? 'any');
  const lines = Object.entries(properties).map(
    ([name, part]) => `${indent}  ${name}${required.includes(name) ? '' : '?'}: ${shapeOf(part, `${indent}  `)}\n`,
  );
  return lines.length > 0 ? `{\n${lines.join('')}${indent}}` : '{}';
}

export function docsPage(api: ApiDescription): string {
  const sections = endpointsOf(api).map(
    ({ method, path, operation, output }) => `<details>
<summary><code>${method.toUpperCase()} ${escape(path)}</code> ${escape(operation.description)}</summary>
<h3>Input</h3><pre>${escape(shapeOf(jsonSchemaOf(operation.input, 'input')))}</pre>
<h3>Answer</h3><pre>${escape(shapeOf(jsonSchemaOf(output, 'output')))}</pre>
</details>`,
  );
  return `<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escape(api.title)}</title><link rel="stylesheet" href="${api.prefix}/docs.css">
<h1>${escape(api.title)}</h1>
<p>Send <code>Authorization: Bearer &lt;token&gt;</code>. Input that is not in the path goes in the query for GET and DELETE, and otherwise in a JSON body.
A write that is sent again with the same <code>Idempotency-Key</code> header is carried out once.
A failure is <code>{ error: { code, message } }</code>. For programs there is <a href="${api.prefix}/openapi.json">the OpenAPI document</a>.</p>
${sections.join('\n')}</html>`;
}
