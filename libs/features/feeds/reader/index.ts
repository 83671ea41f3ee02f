export { readOpml } from '../opml.js';
export { FEED_DOWNLOAD, readFeed } from './read-feed.js';
