export { clip } from './clip.js';
