export type * from './answer.js';
export type * from './messages.js';
