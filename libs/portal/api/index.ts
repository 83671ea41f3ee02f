export { call } from './client';
export type { Input, Item, Output } from './client';
export { queries, useAction, useApi, useList } from './hooks';
export { signIn, signOut, useSession } from './session';
