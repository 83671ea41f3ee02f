export { FEED_DOWNLOAD, readFeed } from './read-feed.js';
