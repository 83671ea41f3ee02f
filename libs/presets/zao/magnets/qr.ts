import type { Content } from '#posts';
import { clip } from '#text';
import type { Activation } from './collections.js';

/**
 * At ten pixels to a module, the code still scans from across a table after Telegram has compressed it. Most rows
 * repeat the one above, so choosing PNG's "up" filter saves the time of trying all five filters.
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
