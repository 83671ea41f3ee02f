export { buttonData, findButton } from './buttons.js';
export { Action, Content, Draft, DRAFTS, Generation, Outgoing, Send, SENDS } from './messages.js';
export type { Button } from './messages.js';
export { insertPost, updatePost } from './post-writes.js';
export { laneOf, Posts } from './posts.js';
export type { NewPost } from './posts.js';
export { renderContent } from './rich-text/render.js';
export type { RichText } from './rich-text/render.js';
export { splitRichText } from './rich-text/split.js';
