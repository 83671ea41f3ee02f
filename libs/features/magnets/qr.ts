import { clip } from '#config';
import type { Content } from '#posts';
import type { Activation } from './collections.js';

/** Large enough to scan from a phone that is held up across a table, after Telegram has compressed it. */
const PIXELS_PER_MODULE = 10;

export async function qrPost({ name, saps, link }: Activation & { link: string }): Promise<Content> {
  const { toBuffer } = await import('qrcode');
  const image = await toBuffer(link, { scale: PIXELS_PER_MODULE });
  return {
    text: [`Scan to claim: ${clip(name, 200)}`, saps, link].filter(Boolean).join('\n'),
    attachment: { kind: 'photo', name: 'qr.png', base64: image.toString('base64') },
  };
}
