import { isUtf8 } from 'node:buffer';
import { detect } from 'chardet';
import { decodeBuffer } from 'encoding-sniffer';

/**
 * How much to search for an encoding: enough for the XML declaration, too little to reach an item's `<meta charset>`.
 */
const DECLARATION_BYTES = 100;

/**
 * Takes the encoding from the byte-order mark, the server's charset or the XML declaration. With none, it tries UTF-8
 * and then guesses with chardet.
 */
export function decode(bytes: Uint8Array, contentType = ''): string {
  return decodeBuffer(Buffer.from(bytes), {
    maxBytes: DECLARATION_BYTES,
    transportLayerEncodingLabel: /charset="?([\w-]+)/i.exec(contentType)?.[1],
    defaultEncoding: isUtf8(bytes) ? 'utf-8' : (detect(bytes) ?? undefined),
  });
}
