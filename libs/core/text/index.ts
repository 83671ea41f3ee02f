export { clip } from './clip.js';
export { decodeText } from './decode.js';
