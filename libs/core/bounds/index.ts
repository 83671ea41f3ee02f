export { checkCount, checkJson, checkXml, OutOfBounds } from './bounds.js';
export { readJson } from './read-json.js';
export { onThread, threadEntry } from './thread.js';
