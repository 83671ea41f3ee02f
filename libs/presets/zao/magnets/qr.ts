import type { Content } from '#posts';
import { clip } from '#text';
import type { Activation } from './collections.js';

/**
 * Ten pixels a module still scan from across a table after Telegram has compressed them. Most rows repeat the one above,
 * so naming PNG's "up" filter saves trying all five, which is most of the work.
 */
const QR_OPTIONS = { scale: 10, rendererOpts: { filterType: 2, deflateLevel: 9 } };

export async function qrPost({
  name,
  saps,
  link,
}: Activation & { link: string }): Promise<Content & { source: 'trusted' }> {
  const { toBuffer } = await import('qrcode');
  const image = await toBuffer(link, QR_OPTIONS);
  return {
    text: [`Scan to claim: ${clip(name, 200)}`, saps, link].filter(Boolean).join('\n'),
    source: 'trusted',
    attachment: { kind: 'photo', name: 'qr.png', base64: image.toString('base64') },
  };
}
