import { threadEntry } from '#bounds';
import parse from './parse-feed.js';

export default threadEntry(parse);
