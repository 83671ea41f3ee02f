import type { INestApplication } from '@nestjs/common';
import express, { type Request, type RequestHandler } from 'express';
import { Refusal } from '#errors';
import { type Caller, Invoker, type Operation } from '#skill';
import { DOCS_STYLE, docsPage } from './docs-page.js';
import { jsonBody } from './json-body.js';
import { type ApiDescription, endpointsOf, IDEMPOTENCY_KEY, openApiDocument } from './openapi.js';

export interface Api extends ApiDescription {
  /** Such as `256kb`. */
  bodyLimit: string;
  /** Returns the caller, or throws a refusal. It runs before the body is read. */
  authenticate(request: Request, operation: Operation): Promise<Caller>;
}

function inputOf({ query, params, body = {} }: { query: object; params: object; body?: unknown }): object {
  if (typeof body !== 'object' || Array.isArray(body)) throw new Refusal('The body must be a JSON object.');
  // "?status=" is a filter left blank.
  const filled = Object.entries(query).filter(([, value]) => value !== '');
  return { ...Object.fromEntries(filled), ...body, ...params };
}

function idempotencyKeyOf(request: Request): string | undefined {
  const { name, schema } = IDEMPOTENCY_KEY;
  const key = request.get(name);
  if (key && key.length > schema.maxLength) throw new Refusal(`An ${name} has ${schema.maxLength} characters at most.`);
  return key;
}

/** Serves operations as REST, with their OpenAPI document and a page that describes them. */
export function serveApi(app: INestApplication, api: Api): void {
  const invoker = app.get(Invoker);
  const router = express.Router();

  router.get(`${api.prefix}/openapi.json`, (_, response) => void response.json(openApiDocument(api)));
  router.get(`${api.prefix}/docs`, (_, response) => void response.type('html').send(docsPage(api)));
  router.get(`${api.prefix}/docs.css`, (_, response) => void response.type('css').send(DOCS_STYLE));

  for (const { method, path, operation, output } of endpointsOf(api)) {
    const identify: RequestHandler = async (request, response, next) => {
      response.locals['caller'] = await api.authenticate(request, operation);
      next();
    };
    // Any content type is read as JSON, because `curl -d` labels JSON as a form.
    const readBody = jsonBody(operation.bodyLimit ?? api.bodyLimit, { anyType: true });
    router[method](path, identify, readBody, async (request, response) => {
      const [input, caller] = [inputOf(request), response.locals['caller'] as Caller];
      const key = method === 'get' ? undefined : idempotencyKeyOf(request);
      // Parsing strips any field that the OpenAPI document does not list.
      const answerOf = (result: unknown) => output.parse(result);
      const answer = key
        ? await invoker.invokeForClient(key, operation, input, caller, answerOf)
        : answerOf(await invoker.invoke(operation, input, caller));
      response.set('cache-control', 'no-store').json(answer);
    });
  }
  app.use(router);
}
