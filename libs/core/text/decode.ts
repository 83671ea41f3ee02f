import { decodeBuffer } from 'encoding-sniffer';
import { chardet } from 'jschardet';

/** With more candidates, a short file is misread: "Chloé" is also valid Cyrillic, and "Größe" valid Chinese. */
const ENCODINGS = ['ascii', 'utf-8', 'utf-16', 'windows-1252', 'shift_jis'];
/** Enough to find an XML declaration, and too little to reach a `<meta charset>` in a feed's item. */
const DECLARATION_BYTES = 100;

/** Turns a file or a download into text. A byte-order mark wins, then the server's charset, then an XML declaration. */
export function decodeText(bytes: Uint8Array, contentType = ''): string {
  const { encoding } = chardet.detect(bytes, { includeEncodings: ENCODINGS, maxBytes: bytes.length + 1 });
  return decodeBuffer(Buffer.from(bytes), {
    maxBytes: DECLARATION_BYTES,
    transportLayerEncodingLabel: /charset="?([\w-]+)/i.exec(contentType)?.[1],
    defaultEncoding: encoding ?? 'utf-8',
  });
}
