import { join } from 'node:path';
import express, { type Router } from 'express';
import { PACKAGE_ROOT } from '#config';

const FOLDER = join(PACKAGE_ROOT, 'dist/apps/bonfire-gateway/public');

/** The web form, and the manifest by which the owner makes it a Farcaster mini app. */
export function formFiles(home: string, quickAuthUrl: string): Router {
  return express
    .Router()
    .get('/', (_, response) => response.sendFile('index.html', { root: FOLDER }))
    .get('/.well-known/farcaster.json', (_, response) => response.sendFile('farcaster.json', { root: home }))
    .get('/form.json', (_, response) => void response.json({ quickAuthUrl }))
    .use('/assets', express.static(join(FOLDER, 'assets'), { immutable: true, maxAge: '1y', fallthrough: false }));
}
