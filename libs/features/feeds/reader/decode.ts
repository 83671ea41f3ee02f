import { isUtf8 } from 'node:buffer';
import { detect } from 'chardet';
import { decodeBuffer } from 'encoding-sniffer';

/** Room for the XML declaration, and none for a `<meta charset>` in an item's HTML. */
const DECLARATION_BYTES = 100;

/** By the byte-order mark, the server's charset or the XML declaration. Undeclared bytes that are not UTF-8 go to chardet. */
export function decode(bytes: Uint8Array, contentType = ''): string {
  return decodeBuffer(Buffer.from(bytes), {
    maxBytes: DECLARATION_BYTES,
    transportLayerEncodingLabel: /charset="?([\w-]+)/i.exec(contentType)?.[1],
    defaultEncoding: isUtf8(bytes) ? 'utf-8' : (detect(bytes) ?? undefined),
  });
}
