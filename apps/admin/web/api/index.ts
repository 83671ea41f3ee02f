export { call } from './client';
export type { Input, Item, Output } from './client';
export { useAction, useApi, useList } from './hooks';
