export { serveApi } from './api.js';
export type { Api } from './api.js';
export { answerErrors, HttpRefusal } from './errors.js';
export { harden } from './harden.js';
export { openApiDocument } from './openapi.js';
export type { ApiDescription } from './openapi.js';
export { bearerToken, Throttle } from './throttle.js';
export { jsonBody } from './json-body.js';
