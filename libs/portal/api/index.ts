export { call } from './client';
export type { Input, Item, Output } from './client';
export { queries, useAction, useApi, useList } from './hooks';
export { redeem, resumeSession, signIn, signOut, timeZone, useSession } from './session';
