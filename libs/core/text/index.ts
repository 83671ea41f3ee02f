export { clip } from './clip.js';
export { decodeText } from './decode.js';
export { bestPassage, stemsAmong } from './passages.js';
export { wordsOf } from './words.js';
