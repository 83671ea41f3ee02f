import { join } from 'node:path';
import express, { type Router } from 'express';
import { PACKAGE_ROOT } from '#config';

const FOLDER = join(PACKAGE_ROOT, 'dist/apps/admin/public');

/** The portal's files hold no data, so they need no session. */
export function portalFiles(): Router {
  return express
    .Router()
    .get('/', (_, response) => response.redirect('/bots'))
    .use('/bots/assets', express.static(join(FOLDER, 'assets'), { immutable: true, maxAge: '1y', fallthrough: false }))
    .use('/bots', express.static(FOLDER, { index: false, redirect: false }))
    .get('/bots{/*page}', (_, response) =>
      response.sendFile('index.html', { root: FOLDER, headers: { 'cache-control': 'no-cache' } }),
    );
}
