export { checkCount, checkJson, checkXml, isOutOfBounds, OutOfBounds } from './bounds.js';
export { readJson } from './read-json.js';
