import { Download, Upload } from 'lucide-react';
import { useRef } from 'react';
import { call, useAction } from '#portal/api';
import { Button, toast } from '#portal/ui';
import type { Collection } from './record-form';

/** As base64, this fits the API's limit on a body. */
const LARGEST_BYTES = 750_000;

/** Import and export, for one collection. */
export function Files({ table: { bot, collection } }: { table: Collection }) {
  const picker = useRef<HTMLInputElement>(null);
  const upload = useAction('POST records/:bot/:collection/import', { done: ({ summary }) => summary });
  const complain = ({ message }: Error) => toast(message, 'bad');

  async function send(file: File) {
    if (file.size > LARGEST_BYTES) throw new Error(`That file is large. Use: fleet import ${bot}/${collection} <file>`);
    const bytes = new Uint8Array(await file.arrayBuffer());
    const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
    upload.run({ bot, collection, name: file.name, base64 });
  }

  async function save(format: 'csv' | 'json') {
    const { name, text } = await call('GET records/:bot/:collection/export', { bot, collection, format });
    const href = URL.createObjectURL(new Blob([text]));
    Object.assign(document.createElement('a'), { href, download: name }).click();
    URL.revokeObjectURL(href);
  }

  return (
    <>
      <input
        ref={picker}
        hidden
        type="file"
        accept=".csv,.tsv,.txt,.json"
        onChange={({ target }) => {
          const [file] = target.files ?? [];
          if (file) void send(file).catch(complain);
          // Clear the input, so that the same file can be picked again after it is corrected.
          target.value = '';
        }}
      />
      <Button icon={Upload} busy={upload.busy} onClick={() => picker.current?.click()}>
        Import
      </Button>
      {(['csv', 'json'] as const).map((format) => (
        <Button key={format} icon={Download} onClick={() => void save(format).catch(complain)}>
          {format.toUpperCase()}
        </Button>
      ))}
    </>
  );
}
